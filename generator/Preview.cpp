// Runs the oracle on each input set, and condenses what it finds.

#include "generator/Preview.h"

#include "program/Error.h"

#include <bit>
#include <cmath>

namespace tilefuzz::generator {

/// Far below the oracle's own limit, so that every program is quick to judge.
static constexpr int64_t workLimit = int64_t(1) << 23;

Preview::Preview(const Program &program, size_t inputSets, int length) {
  evaluators.reserve(inputSets);
  for (size_t set = 0; set < inputSets; ++set)
    evaluators.emplace_back(program, set, oracle::Contract::weakest(),
                            workLimit * length);
}

static void removeStores(Op &op) {
  for (Block &region : op.regions) {
    std::erase_if(region.ops, writesMemory);
    for (Op &inner : region.ops)
      removeStores(inner);
  }
}

void Preview::enqueue(Op op) {
  if (isStopped)
    return;
  removeStores(op);
  queue.push_back({std::move(op)});
}

void Preview::enterLoop(Values operands, Values arguments) {
  Op loop{OpKind::For, std::move(operands)};
  loop.regions.push_back({std::move(arguments)});
  queue.push_back({std::move(loop), true});
}

void Preview::settle() {
  try {
    for (const Step &step : std::exchange(queue, {}))
      for (oracle::Evaluator &evaluator : evaluators) {
        if (step.onlyEnters)
          evaluator.enterLoop(step.op);
        else
          require(!evaluator.evaluate(step.op));
      }
  } catch (const InputError &) {
    throw Rejected();
  }
}

/// The middle of a lane's finite values, or NaN if it may have others.
static double middleOf(const oracle::Tile &tile, int64_t lane) {
  if (tile.type.dtype == DType::U64)
    return static_cast<double>(uint64_t(tile.integers[lane].low));
  if (!tile.floats)
    return static_cast<double>(tile.integers[lane].low);
  const oracle::Enclosure &set = tile.floats[lane];
  if (set.may(oracle::Enclosure::NonFinite) || !set.mayBeFinite())
    return NAN;
  return set.least() / 2 + set.greatest() / 2;
}

static double widthOf(const oracle::Tile &tile, int64_t lane) {
  if (!tile.floats)
    return static_cast<double>(tile.integers[lane].high) -
           static_cast<double>(tile.integers[lane].low);
  return tile.floats[lane].greatest() - tile.floats[lane].least();
}

/// Boyer and Moore's vote finds the majority, if there is one.
static int64_t countMajority(llvm::ArrayRef<double> values) {
  double leader = 0;
  int64_t lead = 0;
  for (double value : values) {
    // Without branches, which would be taken at random.
    Bits keep = -Bits(lead != 0);
    leader = std::bit_cast<double>((std::bit_cast<Bits>(leader) & keep) |
                                   (std::bit_cast<Bits>(value) & ~keep));
    lead += 2 * int64_t(value == leader) - 1;
  }
  return llvm::count(values, leader);
}

static Sample sampleOf(llvm::ArrayRef<oracle::Tile> tiles) {
  int64_t size = tiles.front().size();
  Sample sample{.elements = size * std::ssize(tiles)};
  llvm::SmallVector<double> middles, widths;
  middles.resize_for_overwrite(sample.elements);
  widths.resize_for_overwrite(sample.elements);
  size_t count = 0;
  double least = INFINITY, greatest = -INFINITY, total = 0;
  for (const oracle::Tile &tile : tiles) {
    for (int64_t lane = 0; lane < size; ++lane) {
      double middle = middleOf(tile, lane);
      if (std::isnan(middle))
        continue;
      middles[count] = middle;
      widths[count++] = widthOf(tile, lane);
      least = std::min(least, middle);
      greatest = std::max(greatest, middle);
      total += std::abs(middle);
    }
  }
  middles.truncate(count);
  widths.truncate(count);
  sample.least = least;
  sample.greatest = greatest;
  double finite = std::max<double>(1, middles.size());
  sample.meanMagnitude = total / finite;
  sample.nonFinite = 1 - double(middles.size()) / sample.elements;
  sample.commonest = countMajority(middles) / finite;
  int64_t loose = 0;
  for (auto [middle, width] : llvm::zip_equal(middles, widths))
    loose += width > std::max(std::abs(middle), sample.meanMagnitude) / 8;
  sample.loose = loose / finite;
  return sample;
}

Sample Preview::sample(ValueId value, size_t inputSet) {
  settle();
  const oracle::Evaluator &evaluator = evaluators[inputSet];
  std::vector<oracle::Tile> tiles;
  tiles.reserve(evaluator.instances());
  for (int64_t instance = 0; instance < evaluator.instances(); ++instance)
    tiles.push_back(evaluator.tile(value, instance));
  // A value in a loop is evaluated again when the loop is closed.
  auto sharesLanes = [](const oracle::Tile &x, const oracle::Tile &y) {
    return x.floats.begin() == y.floats.begin() &&
           x.integers.begin() == y.integers.begin();
  };
  Known &known = samples[{value, inputSet}];
  if (!std::ranges::equal(known.tiles, tiles, sharesLanes))
    known = {sampleOf(tiles), std::move(tiles)};
  return known.sample;
}

} // namespace tilefuzz::generator
