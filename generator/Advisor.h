// Gives a finished program the habits of one author, as advice.

#pragma once

#include "generator/Dice.h"
#include "generator/Generator.h"

namespace tilefuzz::generator {

/// Draws a few habits, and applies each where it fits. Some programs get none.
void addHabits(program::Program &program, Dice &dice, const Options &options);

/// Adds one more habit, which replaces any advice of its kind that it meets.
void addHabit(program::Program &program, Dice &dice, const Options &options);

} // namespace tilefuzz::generator
