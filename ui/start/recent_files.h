#pragma once

#include "ui/theme/theme.h"

#include <QWidget>

class QLabel;
class QVBoxLayout;

namespace paceline {

/// The run files that were opened last, kept in the window's preferences.
class RecentFiles : public QWidget {
    Q_OBJECT

public:
    explicit RecentFiles(const Theme& theme);
    void remember(const QString& path);

Q_SIGNALS:
    void chosen(const QString& path);
    void rowsChanged();

private:
    void change(const QString& path, bool keep);
    void display(const QStringList& paths);

    const Theme& theme_;
    QString latest_;
    QVBoxLayout* list_;
    QLabel* none_;
    QWidgetList rows_;
};

} // namespace paceline
