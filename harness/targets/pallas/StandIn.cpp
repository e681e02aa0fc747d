// Makes a case of JAX's Triton IR, and maps its arguments back.

#include "harness/targets/pallas/StandIn.h"

#include "harness/targets/pallas/Pointers.h"

namespace tilefuzz::harness::pallas {

using program::Program;

/// It has a buffer for each of the kernel's arguments: Pallas passes scalars in
/// memory too.
static Program caseOf(const Program &program, std::string ir) {
  Program lowered{.launch = program.launch,
                  .source = {{"ttir", std::move(ir)}}};
  lowered.launch.ctas = 1;
  for (uint32_t index : argumentsOf(program))
    lowered.addBuffer(program.typeOf(program.parameters[index].value).dtype, 1,
                      {});
  return lowered;
}

Compilation StandIn::compileIr(const Program &program, std::string ir,
                               const CompileOptions &options) {
  Compilation compilation =
      compiler->compile(caseOf(program, std::move(ir)), options);
  std::vector<uint32_t> parameters = argumentsOf(program);
  for (program::Argument &argument : compilation.artifact.arguments)
    if (argument.kind == program::Argument::Kind::Buffer)
      argument.parameter = parameters.at(argument.parameter);
  return compilation;
}

Exhibits StandIn::documentIr(const Charge &charge, const std::string &ir) {
  return compiler->document({.program = caseOf(charge.program, ir),
                             .failure = charge.failure,
                             .guilty = charge.guilty,
                             .options = charge.options,
                             .script = "repro-triton.py"});
}

} // namespace tilefuzz::harness::pallas
