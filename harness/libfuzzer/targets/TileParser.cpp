// `fuzz-tile-parser`: any text is either refused with its place, or is a
// program that survives printing and whose inputs can be made.

#include "harness/libfuzzer/targets/Require.h"
#include "program/Analysis.h"
#include "program/Error.h"
#include "program/Text.h"
#include "program/Verifier.h"

namespace tilefuzz::harness {
namespace {

using namespace program;

void checkRoundTrip(const Program &program) {
  std::string printed = print(program);
  try {
    Program again = parse(printed);
    require(print(again) == printed, "printed text prints as itself", printed);
    require(features(again) == features(program) &&
                countOps(again) == countOps(program),
            "printing keeps the kernel", printed);
  } catch (const InputError &error) {
    require(false, "printed text parses", printed + error.what());
  }
}

void check(std::string_view text) {
  Program program;
  try {
    program = parse(text, "case");
  } catch (const InputError &error) {
    require(std::string_view(error.what()).starts_with("case:"),
            "an error names its place", error.what());
    return;
  }
  require(!verify(program), "what parses verifies");
  checkRoundTrip(program);
  // Every element of a recipe is made by the same code, so a few will do.
  for (const Parameter &parameter : program.parameters)
    for (const Recipe &recipe : parameter.recipes)
      materialize(recipe, program.typeOf(parameter.value).dtype,
                  std::min<int64_t>(parameter.elements, 16));
}

} // namespace
} // namespace tilefuzz::harness

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  tilefuzz::harness::check({reinterpret_cast<const char *>(data), size});
  return 0;
}
