// Draws the right and wrong elements of a tile, as data for a template.

#pragma once

#include "reports/Records.h"

#include <llvm/Support/JSON.h>

namespace tilefuzz::reports {

/// One SVG path for each kind of mark, in which an element is a unit square.
/// The marks must fill the tile's shape.
llvm::json::Value tilePicture(const WrongTile &tile);

} // namespace tilefuzz::reports
