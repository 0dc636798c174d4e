# Defines the target QCustomPlotQt6::QCustomPlotQt6. Debian gives the library a CMake file, and Fedora a pkg-config file.
find_package(QCustomPlotQt6 QUIET)
if(NOT QCustomPlotQt6_FOUND)
    find_package(PkgConfig QUIET)
    if(PKG_CONFIG_FOUND)
        pkg_check_modules(QCUSTOMPLOT QUIET IMPORTED_TARGET GLOBAL qcustomplot-qt6)
    endif()
    if(NOT QCUSTOMPLOT_FOUND)
        message(FATAL_ERROR "QCustomPlot for Qt 6 was found neither by CMake nor by pkg-config. "
            "Install libqcustomplot-dev (Debian) or qcustomplot-qt6-devel (Fedora).")
    endif()
    add_library(QCustomPlotQt6::QCustomPlotQt6 ALIAS PkgConfig::QCUSTOMPLOT)
    set_property(TARGET PkgConfig::QCUSTOMPLOT APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS QCUSTOMPLOT_USE_LIBRARY)
endif()
