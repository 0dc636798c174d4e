#include "ui/start/recent_files.h"

#include "ui/widgets/form_parts.h"

#include <QFileInfo>
#include <QSettings>

namespace paceline {
namespace {

constexpr qsizetype mostRecentFiles = 8;

} // namespace

RecentFiles::RecentFiles(const Theme& theme)
    : theme_(theme), list_(new QVBoxLayout(this)),
      none_(makeParagraph(tr("Run files that you open appear here. You can also drop one on the window."), "muted")) {
    none_->setContentsMargins(12, 4, 12, 4);
    list_->setContentsMargins({});
    list_->setSpacing(0);
    list_->addWidget(none_);
    display(QSettings("paceline", "window").value("recent").toStringList().mid(0, mostRecentFiles));
}

void RecentFiles::remember(const QString& path) {
    if (std::exchange(latest_, path) != path) {
        change(path, true);
    }
}

void RecentFiles::change(const QString& path, bool keep) {
    QSettings preferences("paceline", "window");
    QStringList paths = preferences.value("recent").toStringList();
    paths.removeAll(path);
    paths = (keep ? QStringList{path} + paths : paths).mid(0, mostRecentFiles);
    preferences.setValue("recent", paths);
    display(paths);
}

/// The files aren't looked at, since one may be on a mount that hangs.
void RecentFiles::display(const QStringList& paths) {
    for (QWidget* row : std::exchange(rows_, {})) {
        row->hide();
        row->deleteLater();
    }
    none_->setVisible(paths.isEmpty());
    for (const QString& path : paths) {
        auto* name = new ElidedLabel;
        auto* folder = new ElidedLabel("muted");
        name->setText(QFileInfo(path).fileName());
        folder->setText(homeRelative(QFileInfo(path).path()));
        folder->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        auto* open = new PanelButton("recentFile", "entry");
        open->setAccessibleName(name->text());
        open->setToolTip(plainTip(path));
        auto* words = new QHBoxLayout(open);
        words->setContentsMargins(12, 8, 12, 8);
        words->setSpacing(12);
        words->addWidget(name);
        words->addWidget(folder, 1);
        QPushButton* drop = makeIconButton(theme_.icon("remove"), tr("Remove from this list"), "removeRecent");
        drop->setAccessibleDescription(name->text());
        auto* row = new QHBoxLayout(rows_.emplace_back(new QWidget));
        row->setContentsMargins({});
        row->addWidget(open, 1);
        row->addWidget(drop);
        list_->addWidget(rows_.last());
        connect(open, &QPushButton::clicked, this, [this, path] { Q_EMIT chosen(path); });
        connect(drop, &QPushButton::clicked, this, [this, path] { change(path, false); });
    }
    Q_EMIT rowsChanged();
}

} // namespace paceline
