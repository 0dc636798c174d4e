#pragma once

// Lets a test check that a file which is generated from the C++ sources, such as docs/settings.md, is up to date.

#include "core/support/files.h"

#include <QCoreApplication>
#include <QTest>

namespace paceline {

/// A path in the checkout that the tests were built from.
inline QString inCheckout(const QString& path) {
    return QCoreApplication::applicationDirPath() + "/../../" + path;
}

/// Fails if a file of the checkout differs from the text that it is generated from. The build's target `regenerate`
/// sets PACELINE_REGENERATE, which makes this function write the file first.
inline void checkGeneratedFile(const QString& path, const QString& text) {
    if (qEnvironmentVariableIsSet("PACELINE_REGENERATE")) {
        writeFile(inCheckout(path), text.toUtf8());
    }
    QVERIFY2(QString::fromUtf8(readFile(inCheckout(path))) == text,
             qPrintable(path + " is out of date. Run: cmake --build build --target regenerate"));
}

} // namespace paceline
