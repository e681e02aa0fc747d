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

def HoistInvariantsPass : Pass<"tile-hoist-invariants", "::mlir::ModuleOp"> {
  let summary = "Move out of loops what is the same on every trip";
  let description = [{
    Pure ops leave any loop. A load leaves a `for`, masked off where that runs
    no times.
  }];
}

def UseTensorCoresPass : Pass<"tile-use-tensor-cores", "::mlir::ModuleOp"> {
  let summary = "Mark the dots that `mma.sync` can run";
  let description = [{
    Those are dots of f16, bf16, tf32, int8 and fp8 that fill an instruction.
    Where there is none for fp8, the operands are widened to f16.
  }];
}

def CoalescePass : Pass<"tile-coalesce", "::mlir::ModuleOp"> {
  let summary = "Choose layouts in which accesses to memory are contiguous";
  let description = [{
    Each load, store and atomic gets `tile.coalesced`, which the assignment of
    layouts obeys and removes.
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

def PropagateLayoutsPass : Pass<"tile-propagate-layouts", "::mlir::ModuleOp"> {
  let summary = "Spread the layouts of loads, stores and dots to other tiles";
  let description = [{
    Carried tiles, broadcasts, small accesses and ops whose operands disagree
    take the layout that saves the most conversion.
  }];
}

def ConvertInRegistersPass
    : Pass<"tile-convert-in-registers", "::mlir::ModuleOp"> {
  let summary = "Keep conversions within their warps";
  let description = [{
    Chained dots divide their rows among the warps, so that one's result can be
    the next one's left operand. A conversion that stays within each warp gets
    `in_warp`, and runs by shuffles.
  }];
}

def RematerializePass : Pass<"tile-rematerialize", "::mlir::ModuleOp"> {
  let summary = "Make cheap tiles again instead of converting them";
  let description = [{
    A tile that comes from scalars by views and cheap elementwise ops is made
    once for each layout in which it is used.
  }];
}

def VectorizePass : Pass<"tile-vectorize", "::mlir::ModuleOp"> {
  let summary = "Move up to 128 bits with each load and store";
  let description = [{
    An access gets the widest `vector` over which its pointers are contiguous
    and aligned, and its mask is constant.
  }];
}

def StageOperandsPass : Pass<"tile-stage-operands", "::mlir::ModuleOp"> {
  let summary = "Pass operands to the tensor cores through swizzled buffers";
  let description = [{
    A conversion to such an operand becomes a write where its source is made,
    and a read, if there is room.
  }];
}

def PipelineLoopsPass : Pass<"tile-pipeline-loops", "::mlir::ModuleOp"> {
  let summary = "Copy what later trips of a loop will load";
  let description = [{
    In a `for` with `tile.stages`, or with a dot in a kernel with `stages`, a
    load becomes an asynchronous copy to a ring of buffers if its addresses do
    not depend on memory, and it moves at least 4 bytes at a time.
  }];
}

def AllocateSharedPass : Pass<"tile-allocate-shared", "::mlir::ModuleOp"> {
  let summary = "Place buffers, and the scratch of each op, in shared memory";
  let description = [{
    Each buffer gets bytes of its own. An op that needs scratch gets
    `tile.scratch = array<i32: begin, end>`, and the kernel gets the total.
    Neighbours get different scratch where there is room, which saves the
    barrier between them.
  }];
}

def ReuseSharedPass : Pass<"tile-reuse-shared", "::mlir::ModuleOp"> {
  let summary = "Share bytes between buffers that are not alive together";
  let description = [{
    Buffers and scratch are placed again, each at the first offset that is free
    for as long as it lives.
  }];
}

def InsertBarriersPass : Pass<"tile-insert-barriers", "::mlir::ModuleOp"> {
  let summary = "Order the accesses that different threads make";
  let description = [{
    A barrier goes before a write to shared memory that another thread may still
    be using, before a read of what another may still be writing, and before a
    store to a parameter from which another may still be loading.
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
