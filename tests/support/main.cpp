// The main function of the C++ test programs. It runs every registered test class, or only the one that is named:
//
//     core_tests [SomeTest] [Qt Test's own arguments, such as the name of one test function]

#include "tests/support/registry.h"

#include <QTemporaryDir>

#include <cstdio>

#ifdef QT_WIDGETS_LIB
#include <QApplication>
using Application = QApplication;
#else
using Application = QCoreApplication;
#endif

namespace {

/// Keeps the tests away from the user's own runs, settings, language and desktop.
void isolateTestEnvironment(const QString& home) {
    qputenv("HOME", home.toUtf8());
    qputenv("LC_ALL", "C.UTF-8");
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:"); // No notification reaches the real desktop.
    qunsetenv("LANGUAGE");
    qunsetenv("XDG_DATA_HOME");
    qunsetenv("XDG_CONFIG_HOME");
}

} // namespace

int main(int argc, char** argv) {
    const QTemporaryDir home;
    isolateTestEnvironment(home.path());
    const Application application(argc, argv);

    QStringList arguments = QCoreApplication::arguments();
    QString chosenClass;
    if (arguments.value(1).endsWith("Test")) {
        chosenClass = arguments.takeAt(1);
    }
    // Qt 6.4's crash handler can return to the faulting instruction for ever.
    arguments << "-nocrashhandler";

    int failures = 0;
    int classesRun = 0;
    for (const auto& makeTest : paceline::testClasses()) {
        const std::unique_ptr<QObject> test = makeTest();
        if (QString(test->metaObject()->className()).endsWith(chosenClass)) {
            failures += QTest::qExec(test.get(), arguments);
            ++classesRun;
        }
    }
    std::printf("Test classes run: %d. Failures in all of them: %d.\n", classesRun, failures);
    // A mistyped name of a class must not pass.
    return failures == 0 && classesRun > 0 ? 0 : 1;
}
