# Builds chosen targets with callheat.
#
#   find_package(Callheat REQUIRED)
#   callheat_optimize(app library [HEAP] [SET key=value...])
#
# Configure with -DCALLHEAT_STAGE=generate, build and train; then configure with
# -DCALLHEAT_STAGE=use and build again. For that stage, CALLHEAT_PROFILE may be a packed profile.
# The default stage, off, changes nothing.

if(CMAKE_VERSION VERSION_LESS 4.4)
  set(Callheat_FOUND FALSE)
  set(Callheat_NOT_FOUND_MESSAGE "Callheat requires CMake 4.4 or later; this is ${CMAKE_VERSION}.")
  return()
endif()
cmake_policy(VERSION 4.4)

find_program(CALLHEAT_EXECUTABLE callheat HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin")
if(NOT CALLHEAT_EXECUTABLE)
  set(Callheat_FOUND FALSE)
  set(Callheat_NOT_FOUND_MESSAGE "Cannot find the callheat tool; set CALLHEAT_EXECUTABLE.")
  return()
endif()

set(CALLHEAT_STAGE off CACHE STRING "What callheat does in this build: off, generate or use")
set_property(CACHE CALLHEAT_STAGE PROPERTY STRINGS off generate use)
set(CALLHEAT_PROFILE "${CMAKE_BINARY_DIR}/callheat-profile"
    CACHE PATH "The profile directory, or a packed profile")

# Sets `result` to the list of flags; the first is -specs=FILE.
function(_callheat_get_flags result)
  set(compiler "${CMAKE_C_COMPILER}")
  if(NOT CMAKE_C_COMPILER_LOADED)
    set(compiler "${CMAKE_CXX_COMPILER}")
  endif()
  cmake_path(ABSOLUTE_PATH CALLHEAT_PROFILE BASE_DIRECTORY "${CMAKE_SOURCE_DIR}"
             OUTPUT_VARIABLE profile)
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env "CC=${compiler}"
            "${CALLHEAT_EXECUTABLE}" flags ${CALLHEAT_STAGE} --profile "${profile}" ${ARGN}
    RESULT_VARIABLE status
    OUTPUT_VARIABLE flags
    ERROR_VARIABLE diagnostics
    OUTPUT_STRIP_TRAILING_WHITESPACE)
  # A release build must not go on without its profile.
  if(NOT status EQUAL 0 OR diagnostics MATCHES "holds no usable profile")
    message(FATAL_ERROR "callheat flags ${CALLHEAT_STAGE} failed: ${diagnostics}")
  elseif(diagnostics)
    message(WARNING "${diagnostics}")
  endif()
  separate_arguments(flags UNIX_COMMAND "${flags}")
  set(${result} "${flags}" PARENT_SCOPE)

  # New counts give new flags, and so a rebuild. A specs file that left the cache is written anew.
  list(GET flags 0 inputs)
  string(REPLACE "-specs=" "" inputs "${inputs}")
  if(CALLHEAT_STAGE STREQUAL "use" AND IS_DIRECTORY "${profile}")
    file(GLOB_RECURSE counts CONFIGURE_DEPENDS "${profile}/counts/*")
    list(APPEND inputs ${counts})
  elseif(CALLHEAT_STAGE STREQUAL "use")
    list(APPEND inputs "${profile}")
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${inputs})
endfunction()

function(callheat_optimize)
  cmake_parse_arguments(PARSE_ARGV 0 given HEAP "" SET)
  if(NOT CALLHEAT_STAGE)
    return()
  elseif(NOT CALLHEAT_STAGE MATCHES "^(generate|use)$")
    message(FATAL_ERROR "CALLHEAT_STAGE is '${CALLHEAT_STAGE}'; it must be off, generate or use.")
  endif()

  set(options)
  if(given_HEAP)
    list(APPEND options --heap)
  endif()
  foreach(setting IN LISTS given_SET)
    list(APPEND options --set "${setting}")
  endforeach()
  _callheat_get_flags(flags ${options})
  list(GET flags 0 specs_flag)

  foreach(target IN LISTS given_UNPARSED_ARGUMENTS)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX,Fortran>:${flags}>")
    get_target_property(type ${target} TYPE)
    if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
      # Whoever links these objects needs the runtimes.
      target_link_options(${target} INTERFACE "$<BUILD_INTERFACE:${specs_flag}>")
    else()
      # Link libraries follow link options, so this target's settings override its libraries'.
      set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "${specs_flag}")
    endif()
  endforeach()
endfunction()
