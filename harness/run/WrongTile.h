// Marks the wrong elements of a mismatch, and keeps them in a finding's folder.

#pragma once

#include "oracle/Oracle.h"
#include "reports/Records.h"

#include <filesystem>

namespace tilefuzz::harness {

inline constexpr std::string_view wrongTileName = "wrong-elements.json";

reports::WrongTile wrongTileOf(const program::Program &program,
                               const oracle::Prediction &prediction,
                               const oracle::Mismatch &mismatch);

std::string renderWrongTile(const reports::WrongTile &tile);
/// Throws InputError.
reports::WrongTile loadWrongTile(const std::filesystem::path &path);

} // namespace tilefuzz::harness
