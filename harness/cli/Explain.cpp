// Lays out the oracle's explanations as text and as JSON.

#include "harness/cli/Explain.h"

#include "oracle/Explanation.h"
#include "reports/Text.h"

#include <fmt/format.h>

namespace json = llvm::json;

namespace tilefuzz::harness {

using oracle::Contribution;
using oracle::Errors;
using oracle::Explanation;
using program::Program;

static constexpr std::string_view legend = R"(
Errors are distances from a reference: the same kernel on the same inputs, with every float in extended precision.
On these inputs no correct compiler exceeds the worst case. Typical errors are from simulated runs that round at random.
Each atol and rtol just covers its row, as |value - reference| <= atol + rtol * |reference|.
)";

static std::string row(std::string_view label, const Errors &errors) {
  std::string text = fmt::format("  {:<12}{:>10.2g}{:>10.2g}{:>10.2g}{:>10.2g}",
                                 label, errors.largest, errors.rootMeanSquare,
                                 errors.atol, errors.rtol);
  if (errors.unbounded > 0)
    text += fmt::format("  apart from {} whose error is not finite",
                        errors.unbounded);
  return text + "\n";
}

/// The few that matter.
static std::string sources(const Program &program,
                           llvm::ArrayRef<Contribution> contributions) {
  std::string text;
  for (const auto &[op, rootMeanSquare, share] : contributions.take_front(5)) {
    if (share < 0.005)
      break;
    std::string result =
        op->results.empty() ? "" : program.values[op->results[0]].name + " = ";
    text +=
        fmt::format("  {:>10.0f}%  line {}: {}{} (rms {:.2g})\n", 100 * share,
                    op->location.line, result, name(op->kind), rootMeanSquare);
    if (op->location.origin)
      text += fmt::format("{:15}{}\n", "",
                          reports::oneLine(toString(*op->location.origin)));
  }
  return text.empty() ? "" : "  The error comes from:\n" + text;
}

static const program::Value &bufferOf(const Program &program,
                                      const Explanation &explanation) {
  return program.values[program.parameters[explanation.parameter].value];
}

static std::string describe(const Program &program, size_t inputSet,
                            const Explanation &explanation) {
  const program::Value &buffer = bufferOf(program, explanation);
  std::string text = fmt::format(
      "\n{}{}: {} of {}, with magnitudes up to {:.3g} (rms {:.3g})\n",
      buffer.name,
      program.inputSets() > 1 ? fmt::format(" on input set {}", inputSet + 1)
                              : "",
      explanation.elements == 1
          ? "1 element"
          : fmt::format("{} elements", explanation.elements),
      name(buffer.type.dtype), explanation.largestValue,
      explanation.rootMeanSquareValue);
  text += fmt::format("  {:<12}{:>10}{:>10}{:>10}{:>10}\n", "error", "largest",
                      "rms", "atol", "rtol");
  text += row("worst case", explanation.worst) +
          row("typical", explanation.typical);
  if (explanation.observed)
    text += row("observed", *explanation.observed);
  text += sources(program, explanation.contributions);
  const Errors &worst = explanation.worst;
  if (worst.unbounded > 0)
    return text + "  No tolerance accepts every correct result.\n";
  return text + fmt::format("  A test that accepts every correct result needs "
                            "atol={:.2g}, rtol={:.2g}.\n",
                            worst.atol, worst.rtol);
}

/// JSON has no infinity, which rounding a huge tolerance up may give.
static json::Value number(double value) {
  return std::min(value, std::numeric_limits<double>::max());
}

static json::Value fieldsOf(const Errors &errors) {
  return json::Object{{"largest", errors.largest},
                      {"rms", errors.rootMeanSquare},
                      {"atol", number(errors.atol)},
                      {"rtol", errors.rtol},
                      {"unbounded", errors.unbounded}};
}

static json::Value fieldsOf(const Program &program, size_t inputSet,
                            const Explanation &explanation) {
  json::Array contributions;
  for (const auto &[op, rootMeanSquare, share] : explanation.contributions)
    contributions.push_back(json::Object{{"line", op->location.line},
                                         {"op", std::string(name(op->kind))},
                                         {"rms", rootMeanSquare},
                                         {"share", share}});
  const program::Value &buffer = bufferOf(program, explanation);
  return json::Object{
      {"buffer", buffer.name},
      {"input_set", int64_t(inputSet + 1)},
      {"dtype", std::string(name(buffer.type.dtype))},
      {"elements", explanation.elements},
      {"reference", json::Object{{"largest", explanation.largestValue},
                                 {"rms", explanation.rootMeanSquareValue}}},
      {"worst", fieldsOf(explanation.worst)},
      {"typical", fieldsOf(explanation.typical)},
      {"observed",
       explanation.observed ? fieldsOf(*explanation.observed) : nullptr},
      {"contributions", std::move(contributions)}};
}

PrecisionReport explainPrecision(const Program &program,
                                 const oracle::Contract &contract,
                                 const Trial &trial) {
  PrecisionReport report;
  const std::vector<program::Memory> &outputs = trial.execution.outputs;
  for (size_t set = 0; set < program.inputSets(); ++set) {
    const program::Memory *observed =
        set < outputs.size() && !outputs[set].empty() ? &outputs[set] : nullptr;
    for (const Explanation &each :
         oracle::explain(program, set, contract, observed)) {
      report.text += describe(program, set, each);
      report.outputs.push_back(fieldsOf(program, set, each));
    }
  }
  report.text +=
      report.outputs.empty() ? "The kernel writes nothing.\n" : legend;
  return report;
}

} // namespace tilefuzz::harness
