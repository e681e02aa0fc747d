// Bounds Welford's reduction under any order and brackets.
//
// Let a line have the total weight W and the mean u. A step merges a group of
// weight V, and makes an error e in that group's mean m.
//
// The last mean is a weighted average, so e reaches it times V / W.
//
// The sum over the groups of `squares + V (m - u)^2` stays the same under an
// exact step, and e changes it by V (2 e |m - u| + e^2). In any group,
// V |m - u| is at most the `pull`: the weighted total of the deviations on one
// side of u. So the errors grow with the length of the line, as those of a sum
// do, and not with its square.

#include "oracle/Welford.h"

#include "oracle/OpenSum.h"
#include "oracle/Ops.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

namespace tilefuzz::oracle {

using namespace program;

static std::string call(OpKind kind, std::vector<std::string> operands) {
  if (llvm::is_contained({OpKind::Add, OpKind::Mul, OpKind::Eq}, kind))
    llvm::sort(operands);
  return fmt::format("{}({})", name(kind), fmt::join(operands, ","));
}

/// Appends the text of `value`, or of its operands if it is an add inside an
/// add or a multiply inside a multiply. `names` are those of the arguments.
static void spell(const Combiner &combiner, ValueId value,
                  llvm::ArrayRef<std::string> names, OpKind user, int depth,
                  std::vector<std::string> &texts) {
  const Op *op = combiner.definition(value);
  if (!op)
    return texts.push_back(names[value]);
  if (op->kind == OpKind::Const || depth == 0) {
    bool isZero = op->kind == OpKind::Const && op->attributes.literal == 0;
    texts.emplace_back(isZero ? "0" : "?");
    return;
  }
  bool joins = op->kind == user && (user == OpKind::Add || user == OpKind::Mul);
  std::vector<std::string> operands;
  for (ValueId operand : op->operands)
    spell(combiner, operand, names, op->kind, depth - 1,
          joins ? texts : operands);
  if (!joins)
    texts.push_back(call(op->kind, std::move(operands)));
}

std::optional<Welford> Welford::recognise(const Combiner &combiner) {
  using enum OpKind;
  if (combiner.parts() != 3)
    return std::nullopt;
  const std::string weight = call(Add, {"w1", "w2"}),
                    difference = call(Sub, {"m2", "m1"}),
                    share = call(Div, {"w2", weight});
  const std::array differences = {
      difference, call(Where, {call(Eq, {"m1", "m2"}), "0", difference})};
  const std::array shares = {
      share, call(Where, {call(Eq, {weight, "0"}), "0", share})};
  std::array<size_t, 3> roles = {0, 1, 2};
  do {
    if (combiner.simpleOp(roles[2]) != Add || !combiner.rounds(roles[2]))
      continue;
    std::array<std::string, 6> names;
    for (auto [part, letter] : llvm::zip(roles, std::string_view("mqw")))
      for (size_t side : {0, 1})
        names[3 * side + part] = fmt::format("{}{}", letter, side + 1);
    constexpr int deepest = 9;
    std::vector<std::string> found;
    for (size_t part : {roles[0], roles[1]})
      spell(combiner, combiner.yieldOf(part), names, Const, deepest, found);
    for (const std::string &d : differences)
      for (const std::string &s : shares)
        if (found[0] == call(Add, {"m1", call(Mul, {d, s})}) &&
            found[1] == call(Add, {"q1", "q2", call(Mul, {d, d, "w1", s})}))
          return Welford{roles[0], roles[1], roles[2], s != share};
  } while (std::ranges::next_permutation(roles).found);
  return std::nullopt;
}

namespace {

/// One step of a line. The sets are finite, and the weight is not negative.
struct Group {
  Enclosure mean, squares;
  double weight;
};

struct Moments {
  Enclosure mean, squares;
};

} // namespace

/// The greatest total of V / W over the steps. The k-th heaviest step merges at
/// most all groups but k - 1.
static double reachOf(llvm::ArrayRef<Group> groups, double total) {
  std::vector<double> weights;
  for (const Group &group : groups)
    weights.push_back(group.weight);
  llvm::sort(weights, std::greater());
  double merged = weights.front(), reach = 0;
  for (double weight : llvm::drop_begin(weights))
    reach += (merged += weight) / total;
  return reach;
}

/// `roundings` is how many the product `(m2 - m1) * (w2 / weight)` may suffer.
static std::optional<Moments> boundLine(llvm::ArrayRef<Group> groups,
                                        const Format &format,
                                        double roundings) {
  auto count = double(groups.size());
  double total = 0, low = 0, high = 0, largest = 0;
  for (const Group &group : groups) {
    total += group.weight;
    low += group.weight * group.mean.least();
    high += group.weight * group.mean.greatest();
    largest = std::max(largest, group.mean.magnitude());
  }
  double unit = format.roundoff() * (1 + 0x1p-8);
  if (total == 0 || count * unit * (2 * roundings + 2) > 0.25)
    return std::nullopt;
  low /= total;
  high /= total;

  double centre = low / 2 + high / 2, farthest = 0, above = 0, below = 0;
  double least = 0, most = 0, magnitudes = 0;
  bool mayBeNegative = false;
  for (const auto &[mean, squares, weight] : groups) {
    double up = mean.greatest() - centre, down = centre - mean.least();
    double far = std::max(up, down), near = std::max(-std::min(up, down), 0.0);
    farthest = std::max(farthest, far);
    above += weight * std::max(up, 0.0);
    below += weight * std::max(down, 0.0);
    least += squares.least() + weight * near * near;
    most += squares.greatest() + weight * far * far;
    magnitudes += squares.magnitude() + weight * far * far;
    mayBeNegative |= squares.least() < 0;
  }

  // No mean of any group errs by more than `drift`. An operand that is a
  // product may be seen rounded by one op and unrounded by the next.
  double floor = 2 * format.leastNormal();
  auto stepError = [&](double deviation, double size) {
    return unit * (2 * roundings * deviation + 2 * size) + floor;
  };
  double drift = 2 * count * stepError(farthest, largest);
  farthest += drift;
  largest += drift;
  double pull = std::max(above, below) / total + drift;
  double step = stepError(farthest, largest);
  // The sums above were rounded too.
  double own = (count + 8) * 2 * doubleFormat.roundoff();
  double meanError =
      unit * (reachOf(groups, total) *
                  (roundings * farthest + largest + std::abs(centre)) +
              count * (roundings + 1) * pull) +
      count * floor + own * largest;

  double moved = count * total * step * (2 * pull + step);
  double offCentre = (high - low) / 2 + meanError;
  double span = 2 * farthest + 1;
  double scaled = span * span * (total + 1);
  double error = moved + count * scaled * floor +
                 (growthOf((2 * count + 2 * roundings + 2) * unit) + own) *
                     (magnitudes + moved);
  if (!(scaled + magnitudes + error + largest < format.largest / 4))
    return std::nullopt;
  least -= total * offCentre * offCentre + error;
  auto rounded = [&](double first, double last) {
    first = format.round(first);
    last = format.round(last);
    return format.between(first == 0 ? -0.0 : first, last == 0 ? 0.0 : last);
  };
  return Moments{
      rounded(low - meanError, high + meanError),
      rounded(mayBeNegative ? least : std::max(least, 0.0), most + error)};
}

Tile Welford::reduce(size_t part, llvm::ArrayRef<Tile> operands,
                     const Lines &lines, const Contract &contract) const {
  DType dtype = operands[part].type.dtype;
  auto division =
      contract.functions.find(dtype == DType::F64 ? "div.f64" : "div.f32");
  // An ulp is two roundings. The rest are the subtraction, the multiply, and
  // the quotient's own, to f32 and then to a narrower dtype.
  double roundings =
      (division == contract.functions.end() ? 0 : 2 * division->second.ulps) +
      3 + (bitWidth(dtype) < 32);
  const Lanes<Enclosure> &means = addends(operands[mean]),
                         &deviations = addends(operands[squares]),
                         &weights = addends(operands[weight]);
  auto boundAt = [&](int64_t line) {
    std::vector<Group> groups;
    unsigned flags = 0;
    OpenSum sum{.dtype = dtype};
    bool isTame = true;
    for (int64_t step = 0; step < lines.extent; ++step) {
      int64_t lane = lines.laneAt(line, step);
      const Enclosure &share = weights[lane];
      flags |= means[lane].flags | deviations[lane].flags | share.flags;
      sum += OpenSum::of(share, dtype);
      isTame &= share.low > 0 && (guardsDivision || share.hasInterval());
      groups.push_back({means[lane], deviations[lane], share.magnitude()});
    }
    if (flags & Enclosure::Undefined)
      return Enclosure::undefined();
    const Format &format = Format::of(dtype);
    std::optional<Moments> moments;
    if (isTame && !(flags & Enclosure::NonFinite) && sum.isNeverRounded() &&
        sum.quantum > format.leastExponent)
      moments = boundLine(groups, format, roundings);
    if (!moments)
      return Enclosure::all(dtype);
    return part == mean ? moments->mean : moments->squares;
  };
  return {operands[part].type.withShape(lines.resultShape),
          Lanes<Enclosure>::generate(lines.count, boundAt)};
}

} // namespace tilefuzz::oracle
