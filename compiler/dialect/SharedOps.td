// The ops on buffers in shared memory. TileOps.td includes this file.
//
// Each access has `slots`: the image of each bit of an element's index, under
// the linear map that gives the element's place within one copy of the tile.

def Tile_AllocateOp : Tile_Op<"allocate"> {
  let summary = "Takes a buffer, until its last use";
  let description = [{
    `offset`, in bytes, is set when shared memory is allocated.
  }];
  let arguments = (ins OptionalAttr<I32Attr>:$offset);
  let results = (outs Res<Tile_BufferType, "", [MemAlloc]>:$buffer);
  let assemblyFormat = "(`at` $offset^)? attr-dict `:` qualified(type($buffer))";
}

def Tile_WriteSharedOp : Tile_Op<"write_shared", [MemoryEffects<[MemWrite]>]> {
  let summary = "Puts a tile in a buffer's first copy";
  let arguments = (ins Tile_BufferType:$buffer, Tile_NumberTile:$value,
                       DenseI32ArrayAttr:$slots);
  let assemblyFormat = [{
    $buffer `,` $value `slots` $slots attr-dict `:` qualified(type($buffer)) `,`
    type($value)
  }];
  let hasVerifier = 1;
}

def Tile_ReadSharedOp : Tile_Op<"read_shared", [MemoryEffects<[MemRead]>]> {
  let summary = "Takes a tile from a buffer, in any layout";
  let arguments = (ins Tile_BufferType:$buffer, Optional<I32>:$copy,
                       DenseI32ArrayAttr:$slots);
  let results = (outs Tile_NumberTile:$result);
  let assemblyFormat = [{
    $buffer (`[` $copy^ `]`)? `slots` $slots attr-dict `:`
    qualified(type($buffer)) `->` type($result)
  }];
  let hasVerifier = 1;
}

def Tile_CopyAsyncOp : Tile_Op<"copy_async",
    [MemoryEffects<[MemRead, MemWrite]>, Tile_MaskFits]> {
  let summary = "Starts to copy a tile from global memory into a buffer";
  let description = [{
    Masked-off elements become zeros. Nothing happens unless `enabled`. `vector`
    is as for a load.
  }];
  let arguments = (ins Tile_BufferType:$buffer, I32:$copy, I1:$enabled,
                       Tile_Pointers:$pointers, Optional<Tile_Mask>:$mask,
                       DenseI32ArrayAttr:$slots, Tile_Vector:$vector);
  let assemblyFormat = [{
    $buffer `[` $copy `]` `,` $pointers (`mask` $mask^)? `if` $enabled
    `slots` $slots (`vector` $vector^)? attr-dict `:` qualified(type($buffer))
    `,` type($pointers)
  }];
  let hasVerifier = 1;
}

def Tile_CommitCopiesOp : Tile_Op<"commit_copies"> {
  let summary = "Makes a group of the copies that were started since the last";
  let assemblyFormat = "attr-dict";
}

def Tile_WaitCopiesOp : Tile_Op<"wait_copies"> {
  let summary = "Waits for this thread's groups of copies, but the newest few";
  let arguments = (ins Variadic<Tile_BufferType>:$buffers, I32Attr:$pending);
  let assemblyFormat = [{
    $buffers `pending` $pending attr-dict `:` qualified(type($buffers))
  }];
}
