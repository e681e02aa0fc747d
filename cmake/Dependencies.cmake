# Finds the libraries that the folders share.

find_package(MLIR REQUIRED CONFIG)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(GTest REQUIRED)
find_package(Threads REQUIRED)

# LLVM's exported targets pull in the shared libLLVM, which the tarball must
# not need, so its static archives are named directly.
add_library(tilefuzz-llvm-support INTERFACE)
target_include_directories(tilefuzz-llvm-support SYSTEM
                           INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(tilefuzz-llvm-support INTERFACE
                      ${LLVM_LIBRARY_DIR}/libLLVMSupport.a
                      ${LLVM_LIBRARY_DIR}/libLLVMDemangle.a
                      z zstd Threads::Threads ${CMAKE_DL_LIBS})
