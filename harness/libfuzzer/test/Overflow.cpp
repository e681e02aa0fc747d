// Linked around `Compiler::compile` with --wrap: two bugs that only a sanitizer
// can see, since the code that comes out is right.

#include "compiler/Compiler.h"
#include "program/Analysis.h"

namespace tilefuzz::compiler {

using Names = std::set<std::string>;

Result realCompile(Compiler &, const program::Program &, const Names &,
                   const Names &) asm("__real_" TILEFUZZ_COMPILE_SYMBOL);
Result wrappedCompile(Compiler &, const program::Program &, const Names &,
                      const Names &) asm("__wrap_" TILEFUZZ_COMPILE_SYMBOL);

Result wrappedCompile(Compiler &compiler, const program::Program &program,
                      const Names &emit, const Names &skip) {
  Names names = features(program);
  std::vector<int> table(2, INT32_MAX);
  volatile int read = table[1 + names.contains("erf")];
  read = read + names.contains("cos");
  return realCompile(compiler, program, emit, skip);
}

} // namespace tilefuzz::compiler
