#pragma once

#include "core/hosts/saved_hosts.h"

#include <QWidget>

class QGridLayout;
class QLabel;
class QLineEdit;
class QListWidget;
class QPushButton;

namespace paceline {

/// Adds a host, picked from the SSH configuration or typed; or edits one. Hidden until it is opened.
class HostForm : public QWidget {
    Q_OBJECT

public:
    HostForm();

    /// Aliases that are among `saved` aren't offered.
    void openNew(const QString& sshConfig, const QList<SavedHost>& saved);
    /// `caution` stands beside the buttons.
    void openOn(const SavedHost& host, const QString& caution);
    void showProblem(const QString& text);

Q_SIGNALS:
    void submitted(const paceline::SavedHost& host);
    void dismissed();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void fill(const SavedHost& host, bool isNew);
    void listAliases();
    void submit();
    [[nodiscard]] QString configFile() const;

    QList<SavedHost> saved_;
    QLabel* title_;
    QWidget* picker_;
    QLabel* source_;
    QListWidget* aliases_;
    QGridLayout* fields_;
    QLineEdit* ssh_;
    QLineEdit* name_;
    QLineEdit* python_;
    QLineEdit* workdir_;
    QLineEdit* config_;
    QLabel* problem_;
    QPushButton* confirm_;
};

} // namespace paceline
