#pragma once

#include "tests/ui/window_fixture.h"

namespace paceline {

/// What the tests of the Configure page do beyond typing.
class EditorFixture : public WindowFixture {
protected:
    ConfigurePage& page() { return *window_->findChild<ConfigurePage*>(); }
    QJsonValue setting(const QString& key) { return valueAt(page().config().settings, key); }
    void setYaml(const QString& text) {
        page().document().edit([&](const QString&) { return text; });
    }
    /// In whatever has the focus.
    static void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        QTest::keyClick(QApplication::focusWidget(), key, modifiers);
    }
    void choose(const QString& key, const QString& word) {
        page().reveal(key);
        QTest::mouseClick(the(key).findChild<QAbstractButton*>("is_" + word), Qt::LeftButton);
    }
    static void drag(QWidget& widget, QPointF from, QPointF to) {
        QTest::mousePress(&widget, Qt::LeftButton, {}, from.toPoint());
        QMouseEvent move(QEvent::MouseMove, to, widget.mapToGlobal(to), Qt::NoButton, Qt::LeftButton, {});
        QApplication::sendEvent(&widget, &move);
        QTest::mouseRelease(&widget, Qt::LeftButton, {}, to.toPoint());
    }
};

} // namespace paceline
