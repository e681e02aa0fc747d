// The examples at the foot of each `--help`.

#pragma once

namespace CLI {
class App;
} // namespace CLI

namespace tilefuzz::harness {

/// Call it once every command is declared.
void addExamples(CLI::App &app);

} // namespace tilefuzz::harness
