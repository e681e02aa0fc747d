// Writes and reads a result as JSON.

#include "harness/libfuzzer/Result.h"

#include "reports/Json.h"

namespace json = llvm::json;

namespace tilefuzz::harness {

json::Value resultToJSON(const Trial &trial) {
  json::Object errors;
  for (const auto &[dtype, bins] : trial.errors)
    errors[std::string(name(dtype))] = json::Array(bins);
  return json::Object{{"verdict", std::string(name(trial.verdict))},
                      {"message", reports::textToJSON(trial.message)},
                      {"stage", trial.place.stage},
                      {"pass", trial.place.pass},
                      {"exact", trial.tightness.exact},
                      {"bounded", trial.tightness.bounded},
                      {"undecided", trial.tightness.undecided},
                      {"errors", std::move(errors)},
                      {"cpu_seconds", trial.cpu},
                      {"coverage", trial.coverage}};
}

bool resultFromJSON(const json::Value &value, Trial &trial, json::Path at) {
  std::string verdict;
  std::map<std::string, std::vector<int64_t>> errors;
  json::ObjectMapper mapper(value, at);
  if (!(mapper && mapper.map("verdict", verdict) &&
        mapper.map("message", trial.message) &&
        mapper.map("stage", trial.place.stage) &&
        mapper.map("pass", trial.place.pass) &&
        mapper.map("exact", trial.tightness.exact) &&
        mapper.map("bounded", trial.tightness.bounded) &&
        mapper.map("undecided", trial.tightness.undecided) &&
        mapper.map("errors", errors) && mapper.map("cpu_seconds", trial.cpu) &&
        mapper.map("coverage", trial.coverage)))
    return false;
  for (const auto &[dtypeName, counts] : errors)
    if (std::optional<program::DType> dtype = program::dtypeNamed(dtypeName))
      for (auto [bin, count] : llvm::zip(trial.errors[*dtype], counts))
        bin = count;
  std::optional<program::Verdict> named = program::verdictNamed(verdict);
  trial.verdict = named.value_or(program::Verdict::Inconclusive);
  return named.has_value();
}

} // namespace tilefuzz::harness
