// One parameter of a launch: its contents, and what was done to each element.

#pragma once

#include "oracle/Atomics.h"
#include "oracle/History.h"
#include "oracle/Reading.h"
#include "oracle/Schedule.h"

namespace tilefuzz::oracle {

/// What a launch did with one buffer.
struct Footprint {
  /// The lowest element accessed, and one past the highest. Both 0 for none.
  int64_t first = 0;
  int64_t end = 0;
  bool isRead = false;
  bool isWritten = false;
  /// Whether an access fell before the buffer, or after it.
  bool underruns = false;
  bool overruns = false;
};

/// One execution of a load, a store or an atomic, and what came of it.
struct Visit {
  const program::Op &op;
  const Access &access;
  int64_t instance;
  Clock clock;
  Reading reading;
  /// Whether the launch's instances may wait for each other through atomics.
  bool synchronizes;

  /// These two continue a sentence that starts with the op's name. The first is
  /// for an order that is taken for granted.
  std::string warning;
  /// Why some of the lanes that were loaded are undefined.
  std::string race;
};

/// Its elements hold what they would if the instances ran one after another,
/// and each op ended before the next began.
class Buffer {
public:
  Buffer(const program::Program &program, size_t parameter,
         const program::Recipe &recipe);

  /// Whether it stands for that parameter, apart from the length.
  bool standsFor(const program::Program &program,
                 const program::Recipe &recipe) const;
  int64_t length() const { return elements; }
  void resize(int64_t length);

  /// A scalar, or a pointer to the first element.
  const Tile &argument() const { return value; }
  const std::string &name() const { return label; }
  const program::Bytes &initial() const { return *bytes; }
  /// Each written element is in one of these, with its final value.
  std::vector<std::shared_ptr<const Store>> finalStores() const;
  bool isWritten(int64_t element) const;
  Footprint footprint() const;

  /// Lanes that are masked off are undefined. These three throw UndefinedOp.
  Tile load(Visit &visit);
  void store(Visit &visit, const Tile &stored);
  /// Gives what each lane found. `expected` is null but for `atomic_cas`.
  Tile update(Visit &visit, const Tile &operand, const Tile *expected);

  /// Whether some load may have seen a write that came after it. Only a second
  /// run, which `foresees` those writes, tells whether that matters.
  bool hasRivals() const { return !rivals.empty(); }
  void foresee(std::shared_ptr<const Buffer> firstRun) {
    future = std::move(firstRun);
  }

  Dependence dependence;

private:
  size_t parameter;
  program::ValueId id;
  std::string label;
  program::Recipe recipe;
  int64_t elements = 0;
  Tile value;
  std::shared_ptr<const program::Bytes> bytes;

  History history;
  std::vector<std::shared_ptr<const Store>> stores;
  /// Whether some lane of `stores` is no longer its element's contents.
  bool hasStaleLanes = false;
  Atomics atomics;
  /// Without its ends, which the history tells.
  Footprint touched;
  /// By offset, the writes that nothing orders after every earlier load.
  llvm::DenseMap<int64_t, llvm::SmallVector<Mark, 1>> rivals;
  std::shared_ptr<const Buffer> future;

  DType dtype() const { return value.type.dtype; }
  Cell initialAt(int64_t offset) const;
  Cell contentsAt(int64_t offset) const;
  Store withoutStaleLanes(size_t index) const;

  // BufferAccess.cpp
  Mark begin(const Visit &visit);
  std::string sentence(const Visit &visit, int64_t offset,
                       std::string_view rest) const;
  Use &reach(const Visit &visit, int64_t offset);
  void requireDefined(const Visit &visit, const Tile &tile, int64_t lane) const;
  void refuseIfStrict(const Visit &visit, int64_t offset, Mark other,
                      Mark own) const;
  bool tolerates(Visit &visit, int64_t offset, Order order,
                 const History &record, Mark other, Mark own);
  bool isRacing(Visit &visit, int64_t offset, Mark own);
  void followLoads(Visit &visit, int64_t offset, Mark own, bool changes);
  void overwrite(Visit &visit, int64_t offset, Mark own, const Cell &stored);
  void followWrite(Visit &visit, int64_t offset, Mark own);
  [[noreturn]] void refuse(const Visit &visit, int64_t offset, Mark other,
                           Mark own) const;
};

} // namespace tilefuzz::oracle
