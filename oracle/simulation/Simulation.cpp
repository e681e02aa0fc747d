// A plain interpreter, which finds each lane's sources from its coordinates.

#include "oracle/simulation/Simulation.h"

#include "oracle/Philox.h"
#include "program/Error.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace tilefuzz::oracle {

using namespace program;

namespace {

using Place = Shape;

struct Datum {
  /// A window has its operands here: base, shape, strides and offsets.
  Registers lanes;
  size_t buffer = 0;

  int64_t integer(size_t lane = 0) const {
    return int64_t(encodeReal(DType::I64, lanes[lane].value));
  }
};

struct PendingAtomic {
  const Op *op;
  int64_t offset;
  Real operand;
};

class Interpreter {
public:
  Interpreter(const Simulation &options, const Program &program,
              size_t inputSet)
      : options(options), program(program), heap(program, inputSet),
        values(program.values.size()) {}

  Heap runGrid();

private:
  const Simulation &options;
  const Program &program;
  Heap heap;
  std::vector<Datum> values;
  Random random{options.seed};
  RandomTarget target{options.contract, random};
  Units rounded{program, &target, random}, precise{program, nullptr, random};
  /// By buffer, the atomics whose order nothing has fixed yet.
  std::map<size_t, std::vector<PendingAtomic>> atomics;
  Place instance;
  /// More than the oracle's limit on work lets a defined program make.
  int64_t tripsLeft = 1 << 21;

  Units &unitsOf(const Op &op) {
    return options.rounds(op) ? rounded : precise;
  }
  const Shape &shapeOf(ValueId value) const {
    return program.typeOf(value).shape;
  }
  const Register &at(ValueId value, const Place &place) const;
  std::vector<Datum> dataOf(llvm::ArrayRef<ValueId> ids) const;
  void bind(llvm::ArrayRef<ValueId> ids, std::vector<Datum> data);
  void fill(ValueId result,
            llvm::function_ref<Register(const Place &)> compute);
  void move(const Op &op, ValueId result,
            llvm::function_ref<void(Place &)> toSource);
  void makeWindow(const Op &op);
  std::optional<int64_t> addressOf(const Op &op, const Place &place) const;
  Register load(const Op &op, const Place &place) const;
  void settleAtomics(size_t buffer);
  Real exchange(const Op &op, const Place &place, int64_t address);
  void write(const Op &op);
  void histogram(const Op &op);
  void sort(const Op &op);
  Register randomNumber(const Op &op, const Place &place) const;
  Register dot(const Op &op, const Place &place);
  Real scaledNumber(const Op &op, int side, const Place &place);
  void scaledDot(const Op &op);
  Register reduce(const Op &op, Place place);
  void combine(const Op &op);
  void loop(const Op &op);
  void execute(const Op &op);
  void run(const Block &block);
};

} // namespace

static int64_t laneOf(const Place &place, const Shape &shape) {
  int64_t lane = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis)
    lane = lane * shape[axis] + (shape[axis] == 1 ? 0 : place[axis]);
  return lane;
}

/// In row-major order.
static void forEachPlace(const Shape &shape,
                         llvm::function_ref<void(const Place &)> visit) {
  Place place(shape.size());
  for (int64_t left = elementCount(shape); left > 0; --left) {
    visit(place);
    for (size_t axis = shape.size(); axis-- > 0; place[axis] = 0)
      if (++place[axis] < shape[axis])
        break;
  }
}

/// Scalars and extents of 1 are repeated.
const Register &Interpreter::at(ValueId value, const Place &place) const {
  return values[value].lanes[laneOf(place, shapeOf(value))];
}

std::vector<Datum> Interpreter::dataOf(llvm::ArrayRef<ValueId> ids) const {
  std::vector<Datum> data;
  for (ValueId id : ids)
    data.push_back(values[id]);
  return data;
}

void Interpreter::bind(llvm::ArrayRef<ValueId> ids, std::vector<Datum> data) {
  for (auto [id, datum] : llvm::zip_equal(ids, data))
    values[id] = std::move(datum);
}

void Interpreter::fill(ValueId result,
                       llvm::function_ref<Register(const Place &)> compute) {
  Registers &lanes = values[result].lanes;
  lanes.clear();
  forEachPlace(shapeOf(result),
               [&](const Place &place) { lanes.push_back(compute(place)); });
}

void Interpreter::move(const Op &op, ValueId result,
                       llvm::function_ref<void(Place &)> toSource) {
  bool repeats =
      elementCount(shapeOf(result)) > elementCount(shapeOf(op.operands[0]));
  fill(result, [&](Place place) {
    toSource(place);
    const Register &source = at(op.operands[0], place);
    return repeats ? Register{Addend(source)} : source;
  });
}

void Interpreter::makeWindow(const Op &op) {
  Registers &lanes = values[op.result()].lanes = values[op.operands[0]].lanes;
  size_t rank = shapeOf(op.result()).size();
  lanes.resize(1 + 3 * rank);
  size_t next = op.kind == OpKind::Advance ? 1 + 2 * rank : 1;
  for (ValueId operand : llvm::drop_begin(op.operands))
    lanes[next++].value += values[operand].lanes[0].value;
}

/// Nothing for a lane that is masked off.
std::optional<int64_t> Interpreter::addressOf(const Op &op,
                                              const Place &place) const {
  const Type &type = program.typeOf(op.operands[0]);
  const Datum &pointers = values[op.operands[0]];
  if (type.isPointer()) {
    std::optional<ValueId> mask = maskOf(op);
    if (mask && at(*mask, place).value == 0)
      return std::nullopt;
    return pointers.integer(laneOf(place, type.shape));
  }
  int rank = type.rank();
  uint64_t address = pointers.integer(0);
  for (int axis = 0; axis < rank; ++axis) {
    const Datum &offsets =
        type.isDescriptor() ? values[op.operands.end()[axis - rank]] : pointers;
    int64_t index =
        axis == 0 && picksRows(op.kind)
            ? offsets.integer(place[0])
            : place[axis] + offsets.integer(
                                type.isDescriptor() ? 0 : 1 + 2 * rank + axis);
    bool isChecked = type.isDescriptor() ||
                     llvm::is_contained(op.attributes.checkedAxes, axis);
    if (isChecked && (index < 0 || index >= pointers.integer(1 + axis)))
      return std::nullopt;
    address += uint64_t(index) * pointers.integer(1 + rank + axis);
  }
  return address;
}

Register Interpreter::load(const Op &op, const Place &place) const {
  if (std::optional<int64_t> address = addressOf(op, place))
    return Register::of(heap.read(values[op.operands[0]].buffer, *address));
  if (std::optional<ValueId> other = otherOf(op))
    return {Addend(at(*other, place))};
  return Register::of(op.attributes.padding == Padding::NaN ? NAN : 0);
}

void Interpreter::settleAtomics(size_t buffer) {
  std::vector<PendingAtomic> pending = std::exchange(atomics[buffer], {});
  shuffle<PendingAtomic>(pending, random);
  for (const auto &[op, offset, operand] : pending)
    heap.write(buffer, offset,
               unitsOf(*op).atomic(*op, heap.read(buffer, offset), operand));
}

/// Applies one lane of an atomic at once, and gives what it found.
Real Interpreter::exchange(const Op &op, const Place &place, int64_t address) {
  size_t buffer = values[op.operands[0]].buffer;
  Real found = heap.read(buffer, address);
  Real operand = at(op.operands[1], place).value;
  if (op.kind != OpKind::AtomicCas)
    heap.write(buffer, address, unitsOf(op).atomic(op, found, operand));
  else if (found == at(op.operands[2], place).value)
    heap.write(buffer, address, operand);
  return found;
}

void Interpreter::write(const Op &op) {
  size_t buffer = values[op.operands[0]].buffer;
  bool mayWait = isAtomic(op.kind) && !needsOrder(op);
  if (!mayWait ||
      (!atomics[buffer].empty() && atomics[buffer].back().op->kind != op.kind))
    settleAtomics(buffer);
  Registers found;
  forEachPlace(shapeOf(op.operands[1]), [&](const Place &place) {
    std::optional<int64_t> address = addressOf(op, place);
    Real value = at(op.operands[1], place).value;
    if (needsOrder(op))
      found.push_back(
          Register::of(address ? exchange(op, place, *address) : 0));
    else if (address && mayWait)
      atomics[buffer].push_back({&op, *address, value});
    else if (address)
      heap.write(buffer, *address, value);
  });
  if (op.attributes.fetches)
    values[op.result()].lanes = std::move(found);
}

void Interpreter::histogram(const Op &op) {
  Registers counts(shapeOf(op.result())[0]);
  std::optional<ValueId> mask = maskOf(op);
  forEachPlace(shapeOf(op.operands[0]), [&](const Place &place) {
    Real bin = at(op.operands[0], place).value;
    if (bin >= 0 && bin < counts.size() &&
        (!mask || at(*mask, place).value != 0))
      ++counts[size_t(bin)].value;
  });
  values[op.result()].lanes = std::move(counts);
}

void Interpreter::sort(const Op &op) {
  int64_t extent = shapeOf(op.operands[0]).back();
  bool descends = op.attributes.reverse || op.kind == OpKind::TopK;
  Registers line;
  fill(op.result(), [&](const Place &place) {
    if (place.back() == 0) {
      line.assign(&at(op.operands[0], place),
                  &at(op.operands[0], place) + extent);
      shuffle<Register>(line, random);
      std::ranges::stable_sort(line, {}, [](const Register &x) {
        return std::isnan(x.value) ? Real(INFINITY) : x.value;
      });
    }
    return Register::of(
        line[descends ? extent - 1 - place.back() : place.back()].value);
  });
}

Register Interpreter::randomNumber(const Op &op, const Place &place) const {
  uint32_t word = philox(values[op.operands[0]].integer(),
                         int32_t(at(op.operands[1], place).value));
  if (op.kind == OpKind::RandInt)
    return Register::of(word);
  return Register::of(float(std::min(word, ~word)) * randScale);
}

Register Interpreter::dot(const Op &op, const Place &place) {
  Place left = place, right = place;
  left.back() = right.end()[-2] = 0;
  const Register *row = &at(op.operands[0], left),
                 *column = &at(op.operands[1], right);
  int64_t columns = shapeOf(op.result()).back();
  std::vector<std::pair<Real, Real>> pairs(shapeOf(op.operands[0]).back());
  for (auto [k, pair] : llvm::enumerate(pairs))
    pair = {row[k].value, column[k * columns].value};
  return unitsOf(op).dot(op, pairs, at(op.operands[2], place));
}

/// A number of a factor of a `dot_scaled`, at its place once it is unpacked.
Real Interpreter::scaledNumber(const Op &op, int side, const Place &place) {
  ValueId factor = op.operands[side];
  Real number = 0;
  if (program.typeOf(factor).dtype == DType::U8) {
    int axis = packedAxis(op, side);
    Place ofByte = place;
    ofByte[axis] /= 2;
    int code = int(at(factor, ofByte).value) >> (place[axis] % 2 * 4);
    int exponent = code >> 1 & 3;
    number = std::ldexp(Real((exponent > 0 ? 2 : 0) + (code & 1)),
                        std::max(exponent, 1) - 2) *
             (code & 8 ? -1 : 1);
  } else {
    number = at(factor, place).value;
  }
  std::optional<ValueId> scales = scalesOf(op, side);
  if (!scales)
    return number;
  DType dtype = program.typeOf(*scales).dtype;
  Real scale =
      at(*scales, {place[side], place[1 - side] / scaleGroup(dtype)}).value;
  if (dtype == DType::U8)
    scale = scale == 255 ? NAN : std::ldexp(Real(1), int(scale) - 127);
  return options.rounds(op) ? target.scaledFactor(number * scale)
                            : number * scale;
}

void Interpreter::scaledDot(const Op &op) {
  std::array<std::vector<Real>, 2> factors;
  for (int side : {0, 1})
    forEachPlace(unpackedShape(program, op, side), [&](const Place &place) {
      factors[side].push_back(scaledNumber(op, side, place));
    });
  int64_t depth = depthOfDot(program, op), columns = shapeOf(op.result())[1];
  std::vector<std::pair<Real, Real>> pairs(depth);
  fill(op.result(), [&](const Place &place) {
    for (int64_t k = 0; k < depth; ++k)
      pairs[k] = {factors[0][place[0] * depth + k],
                  factors[1][k * columns + place[1]]};
    return unitsOf(op).dot(op, pairs, at(op.operands[2], place));
  });
}

Register Interpreter::reduce(const Op &op, Place place) {
  int axis = op.attributes.axis;
  Registers line;
  for (place.insert(place.begin() + axis, 0);
       place[axis] < shapeOf(op.operands[0])[axis]; ++place[axis])
    line.push_back(at(op.operands[0], place));
  return unitsOf(op).reduce(op, line);
}

void Interpreter::combine(const Op &op) {
  const Shape &shape = shapeOf(op.operands[0]);
  int axis = op.attributes.axis;
  Shape starts = shape;
  int64_t extent = std::exchange(starts[axis], 1);
  const Shape &resultShape = op.kind == OpKind::Scan ? shape : starts;
  for (ValueId result : op.results)
    values[result].lanes.resize(elementCount(resultShape));
  forEachPlace(starts, [&](Place place) {
    auto placeOf = [&](int64_t step) -> const Place & {
      place[axis] = op.attributes.reverse ? extent - 1 - step : step;
      return place;
    };
    std::vector<Registers> line(extent);
    for (int64_t step = 0; step < extent; ++step)
      for (ValueId operand : op.operands)
        line[step].push_back(at(operand, placeOf(step)));
    unitsOf(op).combine(op, line);
    for (int64_t step = 0; step < extent; ++step)
      for (auto [result, value] : llvm::zip_equal(op.results, line[step]))
        values[result].lanes[laneOf(placeOf(step), resultShape)] = value;
  });
}

void Interpreter::loop(const Op &op) {
  const Block &body = op.regions.front();
  Carries carries(op);
  bool isFor = op.kind == OpKind::For;
  int64_t counter = values[op.operands[0]].integer();
  auto goesOn = [&] {
    if (!isFor)
      return counter != 0;
    int64_t to = values[op.operands[1]].integer();
    return values[op.operands[2]].integer() > 0 ? counter < to : counter > to;
  };
  std::vector<Datum> carried = dataOf(carries.initial);
  while (goesOn()) {
    if (--tripsLeft < 0)
      throw InputError("in extended precision, a loop does not end");
    bind(carries.carried, std::move(carried));
    if (isFor)
      values[body.arguments.front()].lanes = {Register::of(counter)};
    run(body);
    carried = dataOf(carries.next);
    counter = isFor ? counter + values[op.operands[2]].integer()
                    : values[body.yields.front()].integer();
  }
  bind(op.results, std::move(carried));
}

void Interpreter::execute(const Op &op) {
  const Attributes &attributes = op.attributes;
  int axis = attributes.axis;
  auto give = [&](llvm::function_ref<Register(const Place &)> compute) {
    fill(op.result(), compute);
  };
  auto take = [&](llvm::function_ref<void(Place &)> toSource) {
    move(op, op.result(), toSource);
  };
  if (op.results.size() == 1 && !op.operands.empty())
    values[op.result()].buffer = values[op.operands[0]].buffer;
  switch (op.form()) {
  case OpForm::Const:
    return give([&](const Place &) {
      return Register::of(
          decodeReal(program.typeOf(op.result()).dtype, attributes.literal));
    });
  case OpForm::ProgramId:
    return give(
        [&](const Place &) { return Register::of(instance[2 - axis]); });
  case OpForm::Range:
    return give([&](const Place &place) {
      return Register::of(attributes.start + place[0]);
    });
  case OpForm::Splat:
  case OpForm::Broadcast:
  case OpForm::Hint:
    return take([](Place &) {});
  case OpForm::Expand:
  case OpForm::Reshape:
    return bind(op.results, dataOf(op.operands));
  case OpForm::Transpose:
    return take([&](Place &place) {
      for (auto [from, coordinate] :
           llvm::zip_equal(attributes.order, Place(place)))
        place[from] = coordinate;
    });
  case OpForm::Flip:
    return take(
        [&](Place &place) { place[axis] ^= shapeOf(op.result())[axis] - 1; });
  case OpForm::Join:
    return give([&](const Place &place) {
      return at(op.operands[place.back()], place);
    });
  case OpForm::Split:
    move(op, op.results[0], [](Place &place) { place.push_back(0); });
    return move(op, op.results[1], [](Place &place) { place.push_back(1); });
  case OpForm::Gather:
    return take([&](Place &place) {
      place[axis] = int64_t(at(op.operands[1], place).value) &
                    (shapeOf(op.operands[0])[axis] - 1);
    });
  case OpForm::Unary:
  case OpForm::Binary:
  case OpForm::Ternary:
  case OpForm::Compare:
  case OpForm::Where:
  case OpForm::Cast:
  case OpForm::Bitcast:
    return give([&, &units = unitsOf(op)](const Place &place) {
      return units.lane(op, [&](ValueId value) -> const Register & {
        return at(value, place);
      });
    });
  case OpForm::AddPtr:
    return give([&](const Place &place) {
      return Register::of(realResult(OpKind::Add, DType::I64,
                                     at(op.operands[0], place).value,
                                     at(op.operands[1], place).value));
    });
  case OpForm::Load:
  case OpForm::LoadBlock:
  case OpForm::LoadDesc:
    settleAtomics(values[op.operands[0]].buffer);
    return give([&](const Place &place) { return load(op, place); });
  case OpForm::Store:
  case OpForm::StoreBlock:
  case OpForm::StoreDesc:
  case OpForm::Atomic:
    return write(op);
  case OpForm::Assume:
  case OpForm::Barrier:
    return;
  case OpForm::Histogram:
    return histogram(op);
  case OpForm::Sort:
    return sort(op);
  case OpForm::Random:
    return give([&](const Place &place) { return randomNumber(op, place); });
  case OpForm::BlockPtr:
  case OpForm::Advance:
  case OpForm::Descriptor:
    return makeWindow(op);
  case OpForm::Dot:
    return give([&](const Place &place) { return dot(op, place); });
  case OpForm::DotScaled:
    return scaledDot(op);
  case OpForm::Reduce:
  case OpForm::ArgReduce:
    return give([&](const Place &place) { return reduce(op, place); });
  case OpForm::Combine:
  case OpForm::Scan:
    return combine(op);
  case OpForm::For:
  case OpForm::While:
    return loop(op);
  case OpForm::If: {
    const Block &branch = op.regions[values[op.operands[0]].integer() ? 0 : 1];
    run(branch);
    return bind(op.results, dataOf(branch.yields));
  }
  }
}

void Interpreter::run(const Block &block) {
  for (const Op &op : block.ops) {
    execute(op);
    if (options.observer)
      for (ValueId result : op.results)
        options.observer(result, values[result].lanes);
  }
}

Heap Interpreter::runGrid() {
  for (auto [index, parameter] : llvm::enumerate(program.parameters))
    values[parameter.value] = {
        {Register::of(program.isBuffer(parameter) ? 0 : heap.read(index, 0))},
        index};
  const auto &grid = program.launch.grid;
  int64_t count = 0;
  forEachPlace({grid[2], grid[1], grid[0]}, [&](const Place &place) {
    instance = place;
    if (count++ % options.instanceStride == 0)
      run(program.body);
  });
  for (size_t buffer = 0; buffer < program.parameters.size(); ++buffer)
    settleAtomics(buffer);
  return std::move(heap);
}

Heap Simulation::run(const Program &program, size_t inputSet) const {
  return Interpreter(*this, program, inputSet).runGrid();
}

} // namespace tilefuzz::oracle
