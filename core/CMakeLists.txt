find_package(libssh 0.10 REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
set(yaml_cpp $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

# core/engine is no target. paceline/environment/toolchain.py builds it on each host, against that host's PyTorch.
add_library(paceline_core STATIC)
paceline_unit(paceline_core runs -O2 recording runs)
paceline_unit(paceline_core analysis -O1 artifact base contract data diagnosis export preflight support training)
paceline_unit(paceline_core supervisor -Og control hosts runfile snapshot supervisor)
target_link_libraries(paceline_core PUBLIC Qt6::Core Qt6::Network PRIVATE ssh ${yaml_cpp} ZLIB::ZLIB)

# What a host is sent: the Python package, and the engine's sources.
file(GLOB_RECURSE package CONFIGURE_DEPENDS python/*.py engine/*.cpp engine/*.h engine/sources.txt)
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
