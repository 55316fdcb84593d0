#include "gimple/gcov/gcov-counters.h"

#include "gimple/emit/declare.h"
#include "gimple/emit/emitter.h"
#include "gimple/inspect/walk.h"

namespace callheat {
namespace {

// gcov-io.h takes these enumerators from gcov-counter.def. Those after `time` are for coverage.
static_assert(std::to_underlying(gcov_array::arcs) == GCOV_COUNTER_ARCS &&
              std::to_underlying(gcov_array::interval) == GCOV_COUNTER_V_INTERVAL &&
              std::to_underlying(gcov_array::pow2) == GCOV_COUNTER_V_POW2 &&
              std::to_underlying(gcov_array::top) == GCOV_COUNTER_V_TOPN &&
              std::to_underlying(gcov_array::indirect) == GCOV_COUNTER_V_INDIR &&
              std::to_underlying(gcov_array::average) == GCOV_COUNTER_AVERAGE &&
              std::to_underlying(gcov_array::ior) == GCOV_COUNTER_IOR &&
              std::to_underlying(gcov_array::time) == GCOV_TIME_PROFILER &&
              gcov_array_count == GCOV_COUNTER_CONDS && GCOV_COUNTERS == GCOV_COUNTER_PATHS + 1 &&
              top_histogram_words == GCOV_TOPN_MEM_COUNTERS);

// GCC names a function's arrays "__gcovN.FUNCTION", and its gcov_fn_info "__gcov_.FUNCTION".
constexpr std::string_view variable_prefix = "__gcov";
constexpr std::string_view function_info_prefix = "__gcov_.";
constexpr std::string_view indirect_call_variable = "__gcov_indirect_call";

// The fields of libgcov's gcov_fn_info and gcov_ctr_info.
enum function_info_field { ident_field = 1, cfg_checksum_field = 3, arrays_field = 4 };
enum array_info_field { size_field = 0, address_field = 1 };

std::string_view get_variable_name(tree decl) {
  return decl && VAR_P(decl) && DECL_NAME(decl) ? IDENTIFIER_POINTER(DECL_NAME(decl)) : "";
}

tree get_field(tree record, unsigned index) { return CONSTRUCTOR_ELT(record, index)->value; }

struct counter_reference {
  tree decl;
  gcov_array array;
  std::uint32_t index;
};

// `operand` is a counter or its address.
std::optional<counter_reference> find_counter(tree operand) {
  poly_int64 offset = 0;
  const tree decl = get_addr_base_and_unit_offset(
      TREE_CODE(operand) == ADDR_EXPR ? TREE_OPERAND(operand, 0) : operand, &offset);
  return find_gcov_array(decl).transform([&](gcov_array array) {
    return counter_reference{decl, array,
                             static_cast<std::uint32_t>(offset.to_constant() / sizeof(gcov_type))};
  });
}

void remove_statement(gimple *statement) {
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  unlink_stmt_vdef(statement);
  gsi_remove(&at, true);
  release_defs(statement);
}

void replace_load(gimple *load, unsigned constant) {
  const tree result = gimple_assign_lhs(load);
  gimple_stmt_iterator at = gsi_for_stmt(load);
  gimple_assign_set_rhs_from_tree(&at, build_int_cst(TREE_TYPE(result), constant));
  update_stmt(gsi_stmt(at));
  replace_uses_by(result, build_int_cst(TREE_TYPE(result), constant));
}

class counter_relocator {
public:
  explicit counter_relocator(bool keeps_gcov_arrays) : keeps_gcov_arrays_(keeps_gcov_arrays) {}

  // A function tests __gcov_indirect_call for null, and its time counter for zero.
  void remove_entry_profiling() {
    for (gimple *statement : list_statements(cfun)) {
      if (!gimple_assign_single_p(statement))
        continue;
      const tree source = gimple_assign_rhs1(statement);
      if (get_variable_name(get_base_address(gimple_assign_lhs(statement))) ==
          indirect_call_variable) {
        remove_statement(statement);
      } else if (get_variable_name(get_base_address(source)) == indirect_call_variable) {
        replace_load(statement, 0);
      } else if (const auto counter = find_counter(source);
                 counter && counter->array == gcov_array::time) {
        build_reference(*counter);
        replace_load(statement, 1);
      }
    }
    repair_function();
  }

  function_counters relocate_updates() {
    for (gimple *statement : list_statements(cfun))
      if (gimple_assign_single_p(statement))
        relocate_assignment(statement);
      else if (is_gimple_call(statement) && gimple_call_num_args(statement) > 0)
        relocate_call(as_a<gcall *>(statement));
    return std::move(found_);
  }

private:
  tree build_reference(const counter_reference &counter) {
    tree &array = found_.arrays[counter.array];
    if (!array) {
      array = define_private_words(int_size_in_bytes(TREE_TYPE(counter.decl)) / sizeof(gcov_type),
                                   {}, CALLHEAT_COUNTER_SECTION);
      DECL_NONALIASED(array) = 1;  // As GCC's are, so that loops keep counters in registers.
    }
    return build2(
        MEM_REF, get_gcov_type(), build_fold_addr_expr(array),
        build_int_cst(build_pointer_type(get_gcov_type()), counter.index * sizeof(gcov_type)));
  }

  void note_arc(gimple *statement, const counter_reference &counter) {
    if (counter.array == gcov_array::arcs)
      found_.arc_counters.try_emplace(gimple_bb(statement), counter.index);
  }

  // An arc's counter is loaded, incremented and stored.
  void relocate_assignment(gimple *statement) {
    for (const unsigned position : {0, 1}) {
      const std::optional<counter_reference> counter = find_counter(gimple_op(statement, position));
      if (!counter || counter->array != gcov_array::arcs)
        continue;
      note_arc(statement, *counter);
      if (!keeps_gcov_arrays_) {
        gimple_set_op(statement, position, build_reference(*counter));
        update_stmt(statement);
      } else if (position == 0) {
        emitter code = emitter::create_before(statement);
        const tree sum =
            code.emit_operation(PLUS_EXPR, code.emit_assignment(build_reference(*counter)), 1);
        code.add_statement(gimple_build_assign(build_reference(*counter), sum));
      }
    }
  }

  // An atomic increment and each of libgcov's value profilers take a counter's address first.
  void relocate_call(gcall *call) {
    const std::optional<counter_reference> counter = find_counter(gimple_call_arg(call, 0));
    if (!counter)
      return;
    note_arc(call, *counter);
    const tree address =
        build1(ADDR_EXPR, build_pointer_type(get_gcov_type()), build_reference(*counter));
    if (counter->array == gcov_array::top) {
      found_.histograms.push_back({call, address, gimple_call_arg(call, 1)});
    } else if (keeps_gcov_arrays_) {
      std::vector<tree> arguments = list_arguments(call);
      arguments.front() = address;
      emitter::create_before(call).emit_call(gimple_call_fndecl(call), arguments);
    } else {
      gimple_call_set_arg(call, 0, address);
      update_stmt(call);
    }
  }

  const bool keeps_gcov_arrays_;
  function_counters found_;
};

}  // namespace

std::optional<gcov_array> find_gcov_array(tree decl) {
  const std::string_view name = get_variable_name(decl);
  const std::size_t digit = variable_prefix.size();
  if (!name.starts_with(variable_prefix) || name.find('.') != digit + 1 ||
      static_cast<unsigned>(name[digit] - '0') >= gcov_array_count)
    return std::nullopt;
  return static_cast<gcov_array>(name[digit] - '0');
}

bool has_gcov_instrumentation() { return profile_arc_flag && !flag_auto_profile; }

bool has_atomic_counters() { return flag_profile_update == PROFILE_UPDATE_ATOMIC; }

function_counters relocate_gcov_counters(bool keeps_gcov_arrays) {
  counter_relocator relocator(keeps_gcov_arrays);
  relocator.remove_entry_profiling();
  return relocator.relocate_updates();
}

void remove_gcov_histogram(const top_value_histogram &histogram) {
  remove_statement(histogram.statement);
}

std::map<unsigned, gcov_shape> collect_gcov_shapes() {
  std::map<unsigned, gcov_shape> shapes;
  varpool_node *variable;
  FOR_EACH_DEFINED_VARIABLE (variable) {
    if (!get_variable_name(variable->decl).starts_with(function_info_prefix))
      continue;
    const tree info = DECL_INITIAL(variable->decl);
    gcov_shape &shape = shapes[tree_to_uhwi(get_field(info, ident_field))];
    shape.cfg_checksum = tree_to_uhwi(get_field(info, cfg_checksum_field));
    const tree arrays = get_field(info, arrays_field);
    for (unsigned index = 0; index < CONSTRUCTOR_NELTS(arrays); index++) {
      const tree array_info = get_field(arrays, index);
      if (CONSTRUCTOR_NELTS(array_info) <= address_field)
        continue;
      if (const auto counter = find_counter(get_field(array_info, address_field));
          counter && counter->array != gcov_array::indirect)
        shape.sizes[std::to_underlying(counter->array)] =
            tree_to_uhwi(get_field(array_info, size_field));
    }
  }
  return shapes;
}

}  // namespace callheat
