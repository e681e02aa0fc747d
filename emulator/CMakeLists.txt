tilefuzz_library(emulator SOURCES
  ArtifactCall.cpp
  Emulator.cpp
  Inquiry.cpp
  decode/Decoder.cpp
  decode/Fuser.cpp
  decode/Module.cpp
  decode/SpecialRegisters.cpp
  decode/Symbols.cpp
  instructions/Approximate.cpp
  instructions/Asynchronous.cpp
  instructions/Atomic.cpp
  instructions/Bits.cpp
  instructions/Collective.cpp
  instructions/Compare.cpp
  instructions/Control.cpp
  instructions/Convert.cpp
  instructions/Families.cpp
  instructions/Float.cpp
  instructions/FloatMode.cpp
  instructions/Fragments.cpp
  instructions/HostCalls.cpp
  instructions/Integer.cpp
  instructions/LaunchControl.cpp
  instructions/MatrixMove.cpp
  instructions/Mma.cpp
  instructions/Move.cpp
  instructions/ProductKind.cpp
  instructions/Remote.cpp
  instructions/SharedMatrix.cpp
  instructions/Synchronize.cpp
  instructions/TensorCopy.cpp
  instructions/TensorMapEdit.cpp
  instructions/Update.cpp
  instructions/Wgmma.cpp
  instructions/tcgen05/Product.cpp
  instructions/tcgen05/Tcgen05.cpp
  instructions/tcgen05/Transfer.cpp
  machine/AsyncWork.cpp
  machine/Barriers.cpp
  machine/Block.cpp
  machine/BulkStores.cpp
  machine/Cluster.cpp
  machine/Code.cpp
  machine/DoubtfulReads.cpp
  machine/GlobalMemory.cpp
  machine/GlobalRaces.cpp
  machine/Grid.cpp
  machine/Launch.cpp
  machine/MemoryPort.cpp
  machine/Ordering.cpp
  machine/RaceDetector.cpp
  machine/Region.cpp
  machine/TensorMap.cpp
  machine/TensorMemory.cpp
  machine/Timeline.cpp
  machine/Warp.cpp
  numerics/Format.cpp
  numerics/TensorCore.cpp
  ptx/Lexer.cpp
  ptx/Syntax.cpp
  ptx/Type.cpp
  LINK tilefuzz-program
  PCH shared)

tilefuzz_test(emulator
  SOURCES test/ArithmeticTest.cpp test/ControlTest.cpp test/ConversionTest.cpp
          test/DecodeTest.cpp test/FusionTest.cpp test/MatrixTest.cpp
          test/MemoryTest.cpp test/RaceTest.cpp test/Snippet.cpp
          test/TensorCopyTest.cpp test/TensorCoreTest.cpp test/CallTest.cpp
          test/GridTest.cpp test/ClusterTest.cpp test/TensorMemoryTest.cpp
  LINK tilefuzz-emulator)
target_include_directories(emulator-test SYSTEM
                           PRIVATE ${TILEFUZZ_CUDA_INCLUDE_DIR})
