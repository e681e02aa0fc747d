// Runs a warp's paths, and moves values in and out of its registers.

#include "emulator/machine/Warp.h"

#include "emulator/Stop.h"
#include "emulator/machine/Cluster.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Support/xxhash.h>

#include <cstring>

namespace tilefuzz::emulator {

Warp::Warp(Block &block, unsigned index)
    : block(block), cluster(block.cluster), launch(cluster.launch),
      index(index), agent(block.rank * launch.warpsPerBlock() + index),
      instructions(launch.code.instructions.data()),
      slots(std::make_unique_for_overwrite<Lanes[]>(launch.code.slots)),
      localBytes(launch.code.localBytes * warpSize) {
  size_t size = launch.code.localBytes;
  for (unsigned lane = 0; lane < warpSize; ++lane)
    locals[lane] = {"local memory",
                    std::span(localBytes).subspan(lane * size, size)};
}

void Warp::reset(ThreadPosition position) {
  const Code &code = launch.code;
  std::memset(slots.get(), garbageByte, code.slots * sizeof(Lanes));
  std::ranges::fill(localBytes, garbageByte);
  for (const Code::Constant &constant : code.constants)
    slots[constant.slot].fill(constant.value);
  for (const Code::Constant &address : code.sharedAddresses)
    slots[address.slot].fill(address.value + windowOfRank(block.rank));
  for (const Code::Special &special : code.specials) {
    for (unsigned lane = 0; lane < warpSize; ++lane) {
      position.thread = index * warpSize + lane;
      slots[special.slot][lane] = special.value(position);
    }
  }
  live = lowBits(position.threads - index * warpSize);
  paths = {Path{0, live}};
  clock.times.assign(launch.agents.count(), cluster.timeline.now());
  pipe = {};
  copies = {};
  products = {};
}

void Warp::run() {
  uint64_t lastStep =
      std::min(cluster.steps + timeSlice(launch.code), cluster.lastStep);
  for (Path &path : paths)
    path.stalled = false;
  do {
    auto *next = llvm::find_if(paths, [](Path path) { return !path.stalled; });
    if (next == paths.end())
      return;
    current = *next;
    paths.erase(next);
    runPath(lastStep);
    addPath(current);
  } while (flow != Flow::Yield && cluster.steps < lastStep);
}

inline void Warp::step() {
  const Instruction &next = instruction();
  activeLanes = next.guard ? current.lanes & where(*next.guard) : current.lanes;
  if (activeLanes == 0)
    return;
  if (products.isWatching())
    products.observe(*this, next);
  next.handler(next.operands, *this);
}

void Warp::runPath(uint64_t lastStep) {
  auto *ahead =
      llvm::find_if(paths, [&](Path path) { return path.pc > current.pc; });
  uint32_t meeting = ahead == paths.end() ? ~0u : ahead->pc;
  uint64_t &steps = cluster.steps;
  flow = Flow::Next;
  while (flow == Flow::Next && current.pc != meeting && steps < lastStep) {
    step();
    current.stalled = flow == Flow::Stall;
    current.pc += !current.stalled;
    steps += !current.stalled;
  }
}

void Warp::addPath(Path path) {
  if (path.lanes == 0)
    return;
  auto *place =
      llvm::find_if(paths, [&](Path other) { return other.pc >= path.pc; });
  if (place != paths.end() && place->pc == path.pc)
    *place = {path.pc, place->lanes | path.lanes};
  else
    paths.insert(place, path);
}

void Warp::branch(LaneMask lanes) {
  addPath({instruction().target, lanes});
  current.lanes &= ~lanes;
  flow = Flow::Split;
}

void Warp::exit() {
  live &= ~activeLanes;
  current.lanes &= ~activeLanes;
  flow = Flow::Split;
}

bool Warp::converge() {
  if ((live & ~current.lanes) == 0)
    return true;
  stall();
  return false;
}

std::optional<Warp::Exchange> Warp::exchange(LaneMask members) {
  if (ongoing)
    return *ongoing;
  Exchange all{activeLanes, lanes(instruction().offered)};
  LaneMask missing = members & live & ~current.lanes;
  if (missing == 0)
    return all;
  llvm::SmallVector<Path, 4> partners;
  for (const Path &path : paths) {
    const Instruction &other = instructions[path.pc];
    if (!path.stalled || (path.lanes & ~missing) || other.guard ||
        other.opcode() != instruction().opcode())
      continue;
    partners.push_back(path);
    all.lanes |= path.lanes;
    for (unsigned lane : EachBit{path.lanes})
      all.values[lane] = lanes(other.offered)[lane];
  }
  if (missing & ~all.lanes) {
    stall();
    return std::nullopt;
  }
  llvm::erase_if(paths, [&](Path path) { return path.lanes & missing; });
  llvm::SaveAndRestore ownPath(current);
  llvm::SaveAndRestore ownLanes(activeLanes);
  llvm::SaveAndRestore<const Exchange *> shown(ongoing, &all);
  for (const Path &partner : partners) {
    current = partner;
    step();
    addPath({partner.pc + 1, partner.lanes});
  }
  flow = Flow::Split;
  return all;
}

Moment Warp::tick() {
  return {&instruction(), agent, clock.times[agent] = cluster.timeline.tick()};
}

void Warp::cover(Unit unit) {
  std::copy_n(clock.times.begin(), launch.agents.warps,
              &clock.times[launch.agents.of(0, unit)]);
}

uint64_t Warp::hash() const {
  llvm::hash_code state = llvm::hash_combine(
      llvm::xxh3_64bits({reinterpret_cast<const uint8_t *>(slots.get()),
                         launch.code.slots * sizeof(Lanes)}),
      llvm::xxh3_64bits(localBytes));
  for (const Path &path : paths)
    state = llvm::hash_combine(state, path.pc, path.lanes);
  return state;
}

std::string Warp::describePaths(std::vector<const Instruction *> &named) const {
  std::string text;
  for (const Path &path : paths) {
    text += text.empty() ? cluster.describeAgent(agent) + " is" : " and";
    text += " at " + instructions[path.pc].describe();
    named.push_back(&instructions[path.pc]);
    if (path.lanes != live)
      text += fmt::format(" with lanes {:#010x}", path.lanes);
  }
  return text;
}

void Warp::writeUniform(Register result, uint32_t value) {
  Lanes values;
  values.fill(value);
  write(result, values);
}

void Warp::writePredicate(Register result, LaneMask truth) {
  Lanes values;
  for (unsigned lane = 0; lane < warpSize; ++lane)
    values[lane] = (truth & laneBits[lane]) != 0;
  write(result, values);
}

} // namespace tilefuzz::emulator
