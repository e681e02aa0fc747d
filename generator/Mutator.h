// Programs that are a few steps from a given one, and as fit to judge.

#pragma once

#include "generator/Generator.h"

namespace tilefuzz::generator {

class Mutator {
public:
  /// `parent` must verify. Throws InputError if it is undefined on all of its
  /// input sets, or past the oracle's limit on work.
  Mutator(program::Program parent, std::string name);

  const program::Program &parent() const { return original; }

  /// A valid program, defined on its inputs, whose description says what was
  /// changed. The same seed gives the same one on every machine. It has no
  /// feature of `options.without` that the parent lacks. Safe to call from many
  /// threads.
  program::Program mutate(uint64_t seed, const Options &options = {}) const;

  /// The same for a program that the generator has just made. Its steps stay
  /// within the kernel, keep every input set, and leave the outputs about as
  /// tightly judged.
  program::Program twist(uint64_t seed, const Options &options = {}) const;

  /// The parent, with a part of `donor` grafted into its data flow, under the
  /// same promises. `donor` must verify. Nothing if no graft would hold.
  std::optional<program::Program> cross(const program::Program &donor,
                                        uint64_t seed,
                                        const Options &options = {}) const;

private:
  program::Program original;
  std::string name;
  /// No mutant may go past these, unless the parent does.
  double mostUndecided = 0.25;
  int64_t mostPerThread = 128;
  /// The parent's shares of written elements.
  double exact = 0, undecided = 0;

  bool admit(program::Program &mutant, const Options &options,
             bool isTwist = false) const;
  /// Also lists the names of the steps that it took.
  program::Program takeSteps(uint64_t seed, const Options &options,
                             bool isTwist,
                             std::vector<std::string> &steps) const;
};

/// A mutant of the parent that `seed` picks, or without parents a new program.
program::Program draw(uint64_t seed, const std::vector<Mutator> &parents,
                      const Options &options);

} // namespace tilefuzz::generator
