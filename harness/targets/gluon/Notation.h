// Layouts as the text of advice, such as `slice(0, mma(2, [4, 1], [16, 8]))`.
//
// The text is only ever read into numbers, so nothing of it reaches Python.

#pragma once

#include "harness/targets/gluon/Plan.h"

namespace tilefuzz::harness::gluon {

/// These throw InputError for bad syntax, and for what Gluon allows on no tile.
Layout parseLayout(std::string_view text);
SharedLayout parseSharedLayout(std::string_view text);
std::vector<SharedLayout> parseFactors(std::string_view text);
View parseView(std::string_view text);

std::string toText(const Layout &layout);
std::string toText(const SharedLayout &layout);
/// These two are empty for none.
std::string toText(const std::vector<SharedLayout> &factors);
std::string toText(const View &view);

} // namespace tilefuzz::harness::gluon
