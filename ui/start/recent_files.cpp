#include "ui/start/recent_files.h"

#include "ui/widgets/form_parts.h"

#include <QFileInfo>
#include <QSettings>

namespace paceline {
namespace {

constexpr qsizetype maxRecentFiles = 8;
constexpr const char* recentFilesKey = "recent";

/// The preferences are read before each change, because another window may have changed them.
QStringList readRecentFiles() {
    return QSettings("paceline", "window").value(recentFilesKey).toStringList();
}

} // namespace

RecentFiles::RecentFiles(const Theme& theme)
    : theme_(theme), list_(new QVBoxLayout(this)),
      emptyText_(
          makeParagraph(tr("Run files that you open appear here. You can also drop one on the window."), "muted")) {
    emptyText_->setContentsMargins(12, 4, 12, 4);
    list_->setContentsMargins({});
    list_->setSpacing(0);
    list_->addWidget(emptyText_);
    display(readRecentFiles().mid(0, maxRecentFiles));
}

void RecentFiles::add(const QString& path) {
    if (path == lastAdded_) {
        return;
    }
    lastAdded_ = path;
    QStringList paths = readRecentFiles();
    paths.removeAll(path);
    paths.prepend(path);
    storeAndDisplay(paths);
}

void RecentFiles::remove(const QString& path) {
    QStringList paths = readRecentFiles();
    paths.removeAll(path);
    storeAndDisplay(paths);
}

void RecentFiles::storeAndDisplay(const QStringList& paths) {
    const QStringList newest = paths.mid(0, maxRecentFiles);
    QSettings("paceline", "window").setValue(recentFilesKey, newest);
    display(newest);
}

void RecentFiles::display(const QStringList& paths) {
    // The old rows are deleted later, because this call may come from a click on one of them.
    for (QWidget* row : std::as_const(rows_)) {
        row->hide();
        row->deleteLater();
    }
    rows_.clear();
    emptyText_->setVisible(paths.isEmpty());
    for (const QString& path : paths) {
        rows_ << makeFileRow(path);
        list_->addWidget(rows_.last());
    }
    Q_EMIT rowsChanged();
}

QWidget* RecentFiles::makeFileRow(const QString& path) {
    auto* name = new ElidedLabel;
    name->setText(QFileInfo(path).fileName());
    auto* folder = new ElidedLabel("muted");
    folder->setText(homeRelative(QFileInfo(path).path()));
    folder->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    auto* openButton = new PanelButton("recentFile", "entry");
    openButton->setAccessibleName(name->text());
    openButton->setToolTip(plainToolTip(path));
    auto* labels = new QHBoxLayout(openButton);
    labels->setContentsMargins(12, 8, 12, 8);
    labels->setSpacing(12);
    labels->addWidget(name);
    labels->addWidget(folder, 1);
    QPushButton* removeButton = makeIconButton(theme_.icon("remove"), tr("Remove from this list"), "removeRecent");
    removeButton->setAccessibleDescription(name->text());
    connect(openButton, &QPushButton::clicked, this, [this, path] { Q_EMIT chosen(path); });
    connect(removeButton, &QPushButton::clicked, this, [this, path] { remove(path); });

    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->addWidget(openButton, 1);
    layout->addWidget(removeButton);
    return row;
}

} // namespace paceline
