// The compiler's own passes, in the order in which they run.

include "mlir/Pass/PassBase.td"

def LowerBlockPointersPass
    : Pass<"tile-lower-block-pointers", "::mlir::ModuleOp"> {
  let summary = "Rewrite block pointers to tiles of pointers and masks";
  let description = [{
    A block pointer becomes its base, and its extents, strides and offsets as
    i64 scalars, in loops and branches too. Each access builds its pointers and
    mask from those. One through a descriptor checks every axis.
  }];
}

def AssignLayoutsPass : Pass<"tile-assign-layouts", "::mlir::ModuleOp"> {
  let summary = "Give each tile a layout";
  let description = [{
    Accesses to memory, broadcasts and dots have layouts of their own. Other ops
    take theirs from an operand. A `tile.convert_layout` goes wherever an
    operand has another layout than its user needs.
  }];
}

def AllocateSharedPass : Pass<"tile-allocate-shared", "::mlir::ModuleOp"> {
  let summary = "Place the scratch space of each op in shared memory";
  let description = [{
    An op that needs scratch gets `tile.scratch = array<i32: begin, end>`, in
    bytes, and the kernel gets the total. Neighbours get different bytes where
    there is room, which saves the barrier between them.
  }];
}

def InsertBarriersPass : Pass<"tile-insert-barriers", "::mlir::ModuleOp"> {
  let summary = "Keep writes from overtaking other threads' reads";
  let description = [{
    An op with scratch writes it, waits for the block, and reads it. A barrier
    goes before an op whose scratch another thread may still be reading, and
    before a store to a buffer from which another thread may still be loading.
  }];
}

def LowerToLlvmPass : Pass<"tile-lower-to-llvm", "::mlir::ModuleOp"> {
  let summary = "Turn the kernel into the code of one thread";
  let description = [{
    Each tile becomes the scalars that one thread holds of it, and each op
    becomes LLVM and NVVM ops on those.
  }];
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect",
    "::mlir::NVVM::NVVMDialect"
  ];
}
