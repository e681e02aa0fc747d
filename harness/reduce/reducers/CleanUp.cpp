// Tries the cleanups, together and then each alone.

#include "harness/reduce/Reducer.h"
#include "program/edit/Cleanups.h"

namespace tilefuzz::harness::minimizer {

void cleanUp(const Subject &, Edits &edits) {
  edits.push_back({"clean up", [](Program &program) {
                     for (const Cleanup &cleanup : cleanups)
                       cleanup.apply(program);
                   }});
  for (const Cleanup &cleanup : cleanups)
    edits.push_back({std::string(cleanup.name), cleanup.apply});
  // The engine removes it after every edit.
  edits.push_back({"dead code", [](Program &) {}});
}

} // namespace tilefuzz::harness::minimizer
