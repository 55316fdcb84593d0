// Runs a RapidCheck property inside a GoogleTest test.
#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>
#include <sstream>

namespace callheat {

// A fixed seed, so that a failure repeats.
template <class Property>
void check(Property property) {
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = 200;
  rc::detail::TestListenerAdapter quiet;
  const auto outcome =
      rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters, quiet);
  if (!outcome.template is<rc::detail::SuccessResult>()) {
    std::ostringstream report;
    rc::detail::printResultMessage(outcome, report);
    ADD_FAILURE() << report.str();
  }
}

template <class T>
T below(T limit) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<T>(0, limit));
}

}  // namespace callheat
