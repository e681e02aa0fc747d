// Measures the oracle's sets, simulated runs and a device against one
// reference.

#include "oracle/Explanation.h"

#include "oracle/Buffers.h"
#include "oracle/Evaluator.h"
#include "oracle/simulation/Simulation.h"

#include <fmt/format.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

using namespace program;

static constexpr int typicalRuns = 4;
/// Past this much of the oracle's work in all, simulations skip instances.
static constexpr int64_t simulationBudget = int64_t(1) << 24;
/// Simulations that look for the ops that cause the error. Up to so many ops,
/// each has its own.
static constexpr size_t contributionRuns = 256;

namespace {

struct Distance {
  double error, magnitude;
};
using Distances = std::vector<Distance>;

} // namespace

static Distance distance(Real value, Real reference) {
  auto magnitude = std::isfinite(reference) ? double(std::abs(reference)) : 0;
  if (value == reference || (std::isnan(value) && std::isnan(reference)))
    return {0, magnitude};
  auto error = double(std::abs(value - reference));
  return {std::isnan(error) ? INFINITY : error, magnitude};
}

/// The least number of two digits that is not below `value`.
static double roundUp(double value) {
  auto nearest = [](double x) {
    return std::strtod(fmt::format("{:.1e}", x).c_str(), nullptr);
  };
  double raised = value;
  while (nearest(raised) < value)
    raised = stepUp(raised * 1.005);
  return nearest(raised);
}

/// Tries each `rtol` up to the one that alone allows the largest error on
/// average.
static void fitTolerances(const Distances &distances, Errors &errors) {
  double meanMagnitude = 0;
  for (Distance each : distances)
    meanMagnitude += each.magnitude / double(distances.size());
  auto atolFor = [&](double rtol) {
    double atol = 0;
    for (Distance each : distances)
      atol = std::max(atol, each.error - rtol * each.magnitude);
    return atol;
  };
  errors.atol = roundUp(errors.largest);
  double limit =
      meanMagnitude > 0 ? std::min(errors.largest / meanMagnitude, 1.0) : 0;
  constexpr int steps = 24;
  for (int step = 1; step <= steps; ++step) {
    double rtol = roundUp(limit * step / steps), atol = roundUp(atolFor(rtol));
    if (atol + rtol * meanMagnitude <
        errors.atol + errors.rtol * meanMagnitude) {
      errors.atol = atol;
      errors.rtol = rtol;
    }
  }
}

/// All but the tolerances. Leaves the finite distances.
static Errors sizeOf(Distances &distances) {
  Errors errors;
  errors.unbounded = int64_t(std::erase_if(
      distances, [](Distance each) { return std::isinf(each.error); }));
  Real squares = 0;
  for (Distance each : distances) {
    errors.largest = std::max(errors.largest, each.error);
    squares += Real(each.error) * each.error;
  }
  errors.rootMeanSquare =
      double(std::sqrt(squares / std::max<size_t>(distances.size(), 1)));
  return errors;
}

static Errors summarize(Distances distances) {
  Errors errors = sizeOf(distances);
  fitTolerances(distances, errors);
  return errors;
}

/// For each element that the reference writes, from `valueAt(offset)`.
static Distances distancesFrom(const Heap &reference, size_t parameter,
                               llvm::function_ref<Real(int64_t)> valueAt) {
  Distances distances;
  for (auto [offset, value] : llvm::enumerate(reference.written(parameter)))
    if (value)
      distances.push_back(distance(valueAt(int64_t(offset)), *value));
  return distances;
}

static Distances distancesFrom(const Heap &reference, size_t parameter,
                               const Heap &run) {
  return distancesFrom(reference, parameter, [&](int64_t offset) {
    return run.read(parameter, offset);
  });
}

/// The members of a lane's set among which is the farthest from any number.
static llvm::SmallVector<Real, 5> extremesOf(const Tile &tile, int64_t lane) {
  if (tile.integers)
    return {Real(tile.integers[lane].least(tile.type.dtype)),
            Real(tile.integers[lane].greatest(tile.type.dtype))};
  const Enclosure &set = tile.floats[lane];
  llvm::SmallVector<Real, 5> extremes;
  if (set.mayBeFinite())
    extremes = {set.least(), set.greatest()};
  for (double special : {INFINITY, -INFINITY, NAN})
    if (set.contains(special))
      extremes.push_back(special);
  return extremes;
}

static Distances worstDistances(const Heap &reference, size_t parameter,
                                const Buffers &buffers) {
  Distances distances;
  for (const auto &store : buffers.stores(parameter))
    store->access.forEach([&](int64_t lane, int64_t offset) {
      Distance &worst = distances.emplace_back();
      for (Real extreme : extremesOf(store->value, lane))
        if (Distance each =
                distance(extreme, reference.read(parameter, offset));
            each.error >= worst.error)
          worst = each;
    });
  return distances;
}

static bool mayRound(const Program &program, const Op &op) {
  using enum OpKind;
  if (op.kind == AtomicAdd)
    return isFloat(subjectDType(program, op));
  bool computes = isElementwise(op.form()) ||
                  llvm::is_contained({Dot, ReduceSum, Reduce, Scan}, op.kind);
  return computes &&
         !llvm::is_contained({Where, Bitcast, Neg, Abs, Min, Max, Clamp},
                             op.kind) &&
         llvm::any_of(op.results, [&](ValueId result) {
           return isFloat(program.typeOf(result).dtype);
         });
}

static void collectRoundingOps(const Program &program, const Block &block,
                               std::vector<const Op *> &found) {
  for (const Op &op : block.ops) {
    if (mayRound(program, op))
      found.push_back(&op);
    else
      for (const Block &region : op.regions)
        collectRoundingOps(program, region, found);
  }
}

/// A simulation in which only `ops` round.
static Simulation roundingOnly(llvm::ArrayRef<const Op *> ops,
                               Simulation simulation) {
  simulation.rounds = [rounding =
                           llvm::DenseSet<const Op *>(ops.begin(), ops.end())](
                          const Op &op) { return rounding.contains(&op); };
  return simulation;
}

namespace {

/// Neighbouring ops, and the error of each buffer when only they round.
struct Group {
  llvm::ArrayRef<const Op *> ops;
  std::vector<Real> meanSquares;
};

} // namespace

static std::vector<Real> totalsOf(llvm::ArrayRef<Group> groups,
                                  size_t buffers) {
  std::vector<Real> totals(buffers);
  for (const Group &group : groups)
    for (auto [total, own] : llvm::zip_equal(totals, group.meanSquares))
      total += own;
  return totals;
}

/// Of those with several ops, the one with the largest share in any buffer.
static std::optional<size_t> groupToSplit(llvm::ArrayRef<Group> groups) {
  std::vector<Real> totals = totalsOf(groups, groups[0].meanSquares.size());
  std::optional<size_t> found;
  Real largest = 0;
  for (auto [index, group] : llvm::enumerate(groups))
    for (auto [total, own] : llvm::zip_equal(totals, group.meanSquares))
      if (group.ops.size() > 1 && own > largest * total) {
        largest = own / total;
        found = index;
      }
  return found;
}

/// Where there are too many ops for a run each, the group that causes the most
/// error is halved again and again, which singles out the ops that matter.
static std::vector<Group>
measureGroups(llvm::ArrayRef<const Op *> ops,
              llvm::function_ref<Group(llvm::ArrayRef<const Op *>)> measure) {
  std::vector<Group> groups;
  if (ops.size() <= contributionRuns) {
    for (const Op *const &op : ops)
      groups.push_back(measure(op));
    return groups;
  }
  groups.push_back(measure(ops));
  for (size_t runs = 1; runs < contributionRuns; runs += 2) {
    std::optional<size_t> index = groupToSplit(groups);
    if (!index)
      break;
    llvm::ArrayRef<const Op *> whole = groups[*index].ops;
    groups[*index] = measure(whole.take_front(whole.size() / 2));
    groups.push_back(measure(whole.drop_front(whole.size() / 2)));
  }
  return groups;
}

static void addContributions(llvm::ArrayRef<Group> groups,
                             std::vector<Explanation> &explanations) {
  std::vector<Real> totals = totalsOf(groups, explanations.size());
  for (auto [buffer, explanation] : llvm::enumerate(explanations)) {
    for (const auto &[ops, meanSquares] : groups)
      if (ops.size() == 1 && meanSquares[buffer] > 0)
        explanation.contributions.push_back(
            {ops[0], double(std::sqrt(meanSquares[buffer])),
             double(meanSquares[buffer] / totals[buffer])});
    std::ranges::sort(explanation.contributions,
                      [](const Contribution &a, const Contribution &b) {
                        return std::pair(b.share, a.op->location.line) <
                               std::pair(a.share, b.op->location.line);
                      });
  }
}

/// Fills in the typical errors and the contributions. `work` is that of one
/// launch.
static void simulate(const Program &program, size_t inputSet,
                     const Contract &contract, int64_t work,
                     std::vector<Explanation> &explanations) {
  std::vector<const Op *> ops;
  collectRoundingOps(program, program.body, ops);
  auto runs = int64_t(std::min(ops.size(), contributionRuns) + typicalRuns);
  Simulation simulation{.contract = contract.advisedBy(program),
                        .instanceStride = 1 + work * runs / simulationBudget};
  // Regrouping is costly, and is only one more order of summation.
  simulation.contract.regroupsSums = false;
  Heap reference = roundingOnly({}, simulation).run(program, inputSet);

  auto measure = [&](llvm::ArrayRef<const Op *> some) {
    Group group{some};
    Heap run = roundingOnly(some, simulation).run(program, inputSet);
    for (const Explanation &each : explanations) {
      Distances distances = distancesFrom(reference, each.parameter, run);
      Real error = sizeOf(distances).rootMeanSquare;
      group.meanSquares.push_back(error * error);
    }
    return group;
  };
  addContributions(measureGroups(ops, measure), explanations);

  std::vector<Distances> pooled(explanations.size());
  for (; simulation.seed < typicalRuns; ++simulation.seed) {
    Heap run = simulation.run(program, inputSet);
    for (auto [each, distances] : llvm::zip_equal(explanations, pooled))
      llvm::append_range(distances,
                         distancesFrom(reference, each.parameter, run));
  }
  for (auto [each, distances] : llvm::zip_equal(explanations, pooled)) {
    each.typical = summarize(std::move(distances));
    each.typical.unbounded =
        (each.typical.unbounded + typicalRuns - 1) / typicalRuns;
  }
}

/// All but what `simulate` fills in. `evaluator` has run the program.
static std::vector<Explanation> measureBuffers(const Program &program,
                                               size_t inputSet,
                                               const Evaluator &evaluator,
                                               const Memory *observed) {
  Heap reference = roundingOnly({}, {}).run(program, inputSet);
  std::vector<Explanation> explanations;
  for (size_t parameter = 0; parameter < program.parameters.size();
       ++parameter) {
    Distances worst = worstDistances(reference, parameter, evaluator.buffers());
    if (worst.empty())
      continue;
    Distances fromZero =
        distancesFrom(reference, parameter, [](int64_t) { return Real(0); });
    Errors values = sizeOf(fromZero);
    Explanation &each = explanations.emplace_back(
        Explanation{parameter, int64_t(worst.size()), values.largest,
                    values.rootMeanSquare, summarize(worst)});
    DType dtype = program.typeOf(program.parameters[parameter].value).dtype;
    if (observed)
      each.observed =
          summarize(distancesFrom(reference, parameter, [&](int64_t offset) {
            return decodeReal(
                dtype, readElement((*observed)[parameter], dtype, offset));
          }));
  }
  return explanations;
}

std::vector<Explanation> explain(const Program &program, size_t inputSet,
                                 const Contract &contract,
                                 const Memory *observed) {
  // Each step holds several copies of the buffers, so none outlives its step.
  std::optional<Evaluator> evaluator(std::in_place, program, inputSet,
                                     contract);
  [[maybe_unused]] Undefinedness undefined = evaluator->evaluateProgram();
  assert(!undefined && "only a defined program has errors");
  std::vector<Explanation> explanations =
      measureBuffers(program, inputSet, *evaluator, observed);
  int64_t work = evaluator->work();
  evaluator.reset();
  simulate(program, inputSet, contract, work, explanations);
  return explanations;
}

} // namespace tilefuzz::oracle
