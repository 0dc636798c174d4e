#pragma once

#include "ui/theme/theme.h"

#include <QWidget>

class QLabel;
class QVBoxLayout;

namespace paceline {

/// Lists the run files that were opened last. The list is stored in the window's preferences.
///
/// It never looks at the files themselves, because one may be on a network mount that hangs.
class RecentFiles : public QWidget {
    Q_OBJECT

public:
    explicit RecentFiles(const Theme& theme);
    /// Puts `path` at the top of the list. It is cheap to call again with the same path.
    void add(const QString& path);

Q_SIGNALS:
    void chosen(const QString& path);
    void rowsChanged();

private:
    void remove(const QString& path);
    void storeAndDisplay(const QStringList& paths);
    void display(const QStringList& paths);
    QWidget* makeFileRow(const QString& path);

    const Theme& theme_;
    QString lastAdded_;
    QVBoxLayout* list_;
    QLabel* emptyText_;
    QWidgetList rows_;
};

} // namespace paceline
