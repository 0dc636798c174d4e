#pragma once

#include "tests/ui/window_fixture.h"

namespace paceline {

/// Adds the steps of a user on the Configure page, such as choosing an option and dragging.
class EditorFixture : public WindowFixture {
protected:
    ConfigurePage& page() { return *window_->findChild<ConfigurePage*>(); }
    QJsonValue setting(const QString& key) { return valueAt(page().config().settings.json, key); }
    void setYaml(const QString& text) {
        page().document().edit([&](const QString&) { return text; });
    }
    /// Presses a key in the widget that has the focus.
    static void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        QTest::keyClick(QApplication::focusWidget(), key, modifiers);
    }
    /// Clicks the option `word` of the setting `key`.
    void choose(const QString& key, const QString& word) {
        page().reveal(key);
        QTest::mouseClick(child(key).findChild<QAbstractButton*>("is_" + word), Qt::LeftButton);
    }
    static void drag(QWidget& widget, QPointF from, QPointF to) {
        QTest::mousePress(&widget, Qt::LeftButton, {}, from.toPoint());
        QMouseEvent move(QEvent::MouseMove, to, widget.mapToGlobal(to), Qt::NoButton, Qt::LeftButton, {});
        QApplication::sendEvent(&widget, &move);
        QTest::mouseRelease(&widget, Qt::LeftButton, {}, to.toPoint());
    }
};

} // namespace paceline
