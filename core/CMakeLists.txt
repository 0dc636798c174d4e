find_package(libssh 0.10 REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
set(yaml_cpp $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

# core/engine is no target. paceline/environment/toolchain.py builds it on each host, against that host's PyTorch.
add_library(paceline_core STATIC)
paceline_unit(paceline_core runs -O2 recording runs)
paceline_unit(paceline_core analysis -O1 artifact base contract data diagnosis export preflight support training)
paceline_unit(paceline_core supervisor -Og control hosts network runfile snapshot supervisor)
target_link_libraries(paceline_core PUBLIC Qt6::Core Qt6::Network PRIVATE ssh OpenSSL::Crypto ${yaml_cpp} ZLIB::ZLIB)

# The socket shim is preloaded into the ranks of any host with this architecture. It is linked against no libc, so it
# asks for no version of one. libdl has dlsym() on a host whose glibc is older than 2.34.
add_library(socket_shim MODULE shim/shim.cpp)
target_compile_options(socket_shim PRIVATE -O2 -fno-exceptions -fno-stack-protector -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(socket_shim PRIVATE -nostdlib -fno-sanitize=all -s LINKER:--no-as-needed,-l:libdl.so.2)
set_target_properties(socket_shim PROPERTIES UNITY_BUILD OFF VISIBILITY_INLINES_HIDDEN ON LINK_LIBRARIES "")
set(shim ${CMAKE_CURRENT_BINARY_DIR}/shim/${CMAKE_SYSTEM_PROCESSOR}.so)
add_custom_command(OUTPUT ${shim} DEPENDS socket_shim VERBATIM
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:socket_shim> ${shim})
qt_add_resources(paceline_core shim PREFIX /package BASE ${PROJECT_BINARY_DIR} FILES ${shim})

# What a host is sent beside the shim: the Python package, and the sources of the engine and the shim.
file(GLOB_RECURSE package CONFIGURE_DEPENDS python/*.py shim/*.cpp shim/*.h engine/*.cpp engine/*.h engine/sources.txt)
file(STRINGS engine/sources.txt shared REGEX "^core/")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS engine/sources.txt)
foreach(folder IN LISTS shared)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp ${PROJECT_SOURCE_DIR}/${folder}/*.h)
    list(APPEND package ${files})
endforeach()
qt_add_resources(paceline_core package PREFIX /package BASE ${PROJECT_SOURCE_DIR} FILES ${package})

file(GLOB examples CONFIGURE_DEPENDS ../resources/examples/*.yaml)
qt_add_resources(paceline_core examples PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${examples})

# The catalogues. packaging/catalogues.py keeps their list of strings up to date.
file(GLOB catalogues CONFIGURE_DEPENDS ../translations/*.ts)
qt_add_lrelease(paceline_core TS_FILES ${catalogues} QM_FILES_OUTPUT_VARIABLE compiled OPTIONS -silent)
qt_add_resources(paceline_core catalogues PREFIX /translations BASE ${CMAKE_CURRENT_BINARY_DIR} FILES ${compiled})
