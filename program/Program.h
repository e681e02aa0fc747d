// A whole test case as a plain value: kernel, launch, inputs and expectations.

#pragma once

#include "program/Op.h"
#include "program/Recipe.h"
#include "program/Source.h"
#include "program/Type.h"
#include "program/Verdict.h"

#include <set>

namespace tilefuzz::program {

struct Launch {
  std::array<uint32_t, 3> grid = {1, 1, 1};
  int warps = 4;
  /// How deeply the target may pipeline loops.
  int stages = 1;
  /// How many blocks, in one cluster, may share the work of an instance.
  int ctas = 1;
  Advice advice;

  int64_t instances() const { return int64_t(grid[0]) * grid[1] * grid[2]; }
  bool operator==(const Launch &) const = default;
};

struct Value {
  Type type;
  /// Optional, and not always unique: see `valueNames`.
  std::string name;
};

/// A kernel argument: a buffer, whose value is a scalar pointer to its first
/// element, or a scalar, which is an integer, an f32 or an f64.
struct Parameter {
  ValueId value = 0;
  /// The length of a buffer; 1 for a scalar.
  int64_t elements = 1;
  /// Its contents in each input set. All parameters have equally many.
  std::vector<Recipe> recipes;
  Location location;
};

/// The verdict that a corpus case should get. An empty field matches anything.
struct Expectation {
  Verdict verdict = Verdict::Pass;
  std::string target;
  std::string release;
  std::string arch;
  /// `gpu` or `emulator`.
  std::string device;
  /// Of a failure to compile, as in its finding.
  std::string signature;

  bool operator==(const Expectation &) const = default;
};

using PassSet = std::set<std::string>;

struct Program {
  /// The comment that opens the file, without its `#` marks.
  std::string description;
  /// The optional passes that it is to be compiled without.
  PassSet skippedPasses;
  Launch launch;
  /// If there is one, it takes the place of the body.
  std::optional<Source> source;
  /// The IR that the body was translated from. Use it through `originalOf`.
  std::optional<Source> original;
  std::vector<Parameter> parameters;
  /// Indexed by ValueId. Entries that nothing defines any more are harmless.
  std::vector<Value> values;
  Block body;
  std::vector<Expectation> expectations;

  const Type &typeOf(ValueId value) const { return values[value].type; }
  bool isBuffer(const Parameter &parameter) const {
    return typeOf(parameter.value).isPointer();
  }
  size_t inputSets() const {
    return parameters.empty() ? 1 : parameters.front().recipes.size();
  }

  /// These three invalidate references to types.
  ValueId addValue(Type type, std::string name = {});
  ValueId addBuffer(DType dtype, int64_t elements, std::vector<Recipe> recipes,
                    std::string name = {});
  ValueId addScalar(DType dtype, std::vector<Recipe> recipes,
                    std::string name = {});
};

/// The contents of every parameter at the start of a launch.
Memory materialize(const Program &program, size_t inputSet);

/// With zeros in place of its tensors, for whoever needs no inputs.
Program withoutTensors(Program program);

/// A distinct identifier for each defined value, indexed by ValueId. It is the
/// value's own name where that is free.
std::vector<std::string> valueNames(const Program &program);

/// The shape of a factor of a `dot_scaled`, once its pairs are unpacked.
Shape unpackedShape(const Program &program, const Op &op, int side);

/// K, for a `dot` or a `dot_scaled`.
int64_t depthOfDot(const Program &program, const Op &op);

/// The element type that the op table constrains: that of the stored value,
/// of a `where`'s choices, else of the first operand, else of the result.
DType subjectDType(const Program &program, const Op &op);

} // namespace tilefuzz::program
