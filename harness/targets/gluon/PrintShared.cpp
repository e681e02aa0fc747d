// Prints the passage of a tile through shared memory.
//
// A tile is written through one descriptor and read through another, so that a
// wrong address does not cancel out. Triton itself puts barriers between plain
// accesses to shared memory.

#include "harness/targets/gluon/Writer.h"

namespace tilefuzz::harness::gluon {

using namespace program;

/// `cp.async` moves at least four bytes, and narrower elements may lie apart.
bool Writer::copiesAsynchronously(const Op &op, const Plan &plan) const {
  return op.kind == OpKind::Load && plan.via && plan.isAsync &&
         machine.arch >= 80 && canPassThroughShared(program, op) &&
         byteSize(typeOf(op.result()).dtype) >= 4;
}

std::string Writer::allocate(const SharedLayout &layout, const Type &tile,
                             int slot) {
  Shape shape = tile.shape;
  if (slot > 0)
    shape.insert(shape.begin(), slot + 1);
  std::string name = freshName("smem");
  line("{} = gl.allocate_shared_memory({}, {}, {})", name, pythonOf(tile.dtype),
       listOf(shape), constant(toPython(layout, tile)));
  return name;
}

/// Where each axis of the tile lies in a buffer that has them in `order`.
static Numbers inverseOf(const Numbers &order) {
  Numbers inverse(order.size());
  for (auto [place, axis] : llvm::enumerate(order))
    inverse[axis] = static_cast<int64_t>(place);
  return inverse;
}

static bool scatters(const Plan &plan) {
  return !plan.write.empty() && plan.write != "bits";
}

/// A tile whose elements are their own index along an axis, or that from the
/// far end.
static std::string indicesOf(const Shape &shape, int along, bool mirrors,
                             const std::string &layout) {
  size_t axis = along % shape.size();
  std::vector<std::string_view> slices(shape.size(), "None");
  slices[axis] = ":";
  return fmt::format(
      "gl.set_auto_layout(({}gl.arange(0, {})){}.broadcast_to({}), {}), {}",
      mirrors ? fmt::format("{} - ", shape[axis] - 1) : "", shape[axis],
      listOf(slices), listOf(shape), layout, axis);
}

/// Triton leaves the barriers around an atomic to the kernel.
void Writer::printWrite(const std::string &buffer, const std::string &tile,
                        const Type &held, const Plan &plan, bool mirrors) {
  int bits = bitWidth(held.dtype);
  if (plan.write == "bits" && gluon.reinterpret && isFloat(held.dtype))
    return line("{0}.reinterpret(gl.int{1}).store({2}.to(gl.int{1}, "
                "bitcast=True))",
                buffer, bits, tile);
  if (!scatters(plan) || !gluon.indexedAccess)
    return line("{}.store({})", buffer, tile);
  std::string values = freshName("values");
  line("{} = {}", values, tile);
  std::string indices =
      indicesOf(held.shape, plan.along, mirrors, values + ".type.layout");
  if (plan.write == "scatter" || bits < 32)
    return line("{}.scatter({}, {})", buffer, values, indices);
  // A sum of floats would lose the sign of a zero, and the bits of a NaN.
  bool adds = plan.write == "add" && isInteger(held.dtype);
  if (adds)
    line("{}.store(gl.zeros_like({}))", buffer, values);
  printBarrier();
  line("{}.atomic_scatter_{}({}, {})", buffer, adds ? "add" : "xchg", values,
       indices);
  printBarrier();
}

void Writer::printPassage(const Op &op, const Plan &plan) {
  ValueId value = op.result();
  const Type &tile = typeOf(value);
  const View view = fit(plan.view, tile);
  const Type held = bufferOf(view, tile);
  const SharedLayout layout =
      fit(*plan.via, held).value_or(plainSharedLayout(held.rank()));
  auto asHeld = [&](const std::string &expression) {
    if (!view.order.empty())
      return fmt::format("gl.permute({}, {})", expression, view.order);
    return view.shape.empty()
               ? expression
               : fmt::format("gl.reshape({}, {})", expression, view.shape);
  };

  std::string allocation = allocate(layout, held, plan.slot);
  std::string buffer = allocation;
  if (plan.slot > 0)
    buffer += fmt::format(".index({})", plan.slot);
  bool isAsync = copiesAsynchronously(op, plan);
  // A gather can undo the order in which a scatter wrote.
  bool mirrors = scatters(plan) && !plan.read.empty() && !isAsync &&
                 view == View() && !plan.halves;
  if (isAsync) {
    Placement working = placementFor(op, plan);
    line("ampere.async_copy.{}({}, {}{})",
         gluon.asyncLoad ? "async_load" : "async_copy_global_to_shared", buffer,
         asHeld(in(op.operands[0], working)),
         maskOf(op) ? ", " + asHeld(in(*maskOf(op), working)) : "");
    line("ampere.async_copy.commit_group()");
    // PTX ISA, cp.async.wait_group: it waits only for the thread's own copies.
    line("ampere.async_copy.wait_group(0)");
    printBarrier();
  } else {
    printWrite(buffer, asHeld(names[value]), held, plan, mirrors);
  }
  // A neighbour that overlaps the buffer would spoil it.
  if (plan.slot > 0 && !isFp8(held.dtype))
    line("{}.index({}).store(gl.full({}, 0, {}, {}))", allocation,
         plan.slot - 1, listOf(held.shape), pythonOf(held.dtype),
         placeOrPlain({}, held.shape).python);

  const Numbers inverse = inverseOf(view.order);
  if (!view.order.empty())
    buffer += fmt::format(".permute({})", inverse);
  if (!view.shape.empty())
    buffer += fmt::format(".reshape({})", listOf(tile.shape));
  std::optional<int> axis = plan.halves;
  if (axis &&
      (*axis >= tile.rank() || !view.shape.empty() ||
       !canHalve(layout, held.shape, inverse.empty() ? *axis : inverse[*axis])))
    axis.reset();
  printReload(value, buffer, plan, axis, mirrors);
  // The copy fills masked lanes with zeros.
  if (isAsync && otherOf(op))
    line("{0} = gl.where({1}, {0}, {2})", names[value],
         in(*maskOf(op), placements[value]),
         in(*otherOf(op), placements[value]));
}

/// From here on the value goes by a new name, since others may take their
/// layout from the old one.
void Writer::printReload(ValueId value, const std::string &buffer,
                         const Plan &plan, std::optional<int> halves,
                         bool mirrors) {
  Shape shape = typeOf(value).shape;
  names[value] = freshName("held");
  if (!halves) {
    placements[value] = placeOrPlain(plan.reload, shape);
    if (!plan.read.empty() && gluon.indexedAccess)
      return line(
          "{} = {}.gather({})", names[value], buffer,
          indicesOf(shape, plan.along, mirrors, placements[value].python));
    return line("{} = {}.load({})", names[value], buffer,
                placements[value].python);
  }
  int64_t half = shape[*halves] /= 2;
  std::string layout = placeOrPlain(plan.reload, shape).python;
  auto load = [&](int64_t start) {
    return fmt::format("{}.slice({}, {}, {}).load({})", buffer, start, half,
                       *halves, layout);
  };
  Numbers order = rowMajor(typeOf(value).rank());
  std::ranges::reverse(order);
  order.insert(order.begin() + *halves, typeOf(value).rank());
  line("{} = gl.join({}, {}).permute({}).reshape({})", names[value], load(0),
       load(half), order, listOf(typeOf(value).shape));
  placements[value] = inferredFor(value);
}

} // namespace tilefuzz::harness::gluon
