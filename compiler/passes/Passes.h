// Creates and registers the passes of Passes.td.

#pragma once

#include "compiler/dialect/Tile.h"

#include <mlir/Pass/Pass.h>

namespace tilefuzz::compiler {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "compiler/passes/Passes.h.inc"

} // namespace tilefuzz::compiler
