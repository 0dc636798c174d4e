#include "tests/support/registry.h"

#include <QTemporaryDir>

#ifdef QT_WIDGETS_LIB
#include <QApplication>
using Application = QApplication;
#else
using Application = QCoreApplication;
#endif

int main(int count, char** words) {
    const QTemporaryDir home;
    qputenv("HOME", home.path().toUtf8());
    qputenv("LC_ALL", "C.UTF-8");
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:"); // No notification reaches the real desktop.
    qunsetenv("LANGUAGE");
    qunsetenv("XDG_DATA_HOME");
    qunsetenv("XDG_CONFIG_HOME");
    const Application application(count, words);
    QStringList arguments = QCoreApplication::arguments();
    const QString only = arguments.value(1).endsWith("Test") ? arguments.takeAt(1) : QString();
    // Qt 6.4's handler of a crash can return to the faulting instruction for ever.
    arguments << "-nocrashhandler";
    int failures = 0;
    int classes = 0;
    for (const auto& make : paceline::testClasses()) {
        const std::unique_ptr<QObject> test = make();
        if (QString(test->metaObject()->className()).endsWith(only)) {
            failures += QTest::qExec(test.get(), arguments);
            ++classes;
        }
    }
    return failures == 0 && classes > 0 ? 0 : 1;
}
