#pragma once

#include "core/hosts/saved_hosts.h"

#include <QWidget>

class QGridLayout;
class QLabel;
class QLineEdit;
class QListWidget;
class QPushButton;

namespace paceline {

/// The form in which the user adds a host or edits one. A new host can be typed in, or picked from the aliases of an
/// SSH configuration. The form is hidden until it is opened, and stores nothing itself.
class HostForm : public QWidget {
    Q_OBJECT

public:
    HostForm();

    /// Offers the aliases of `sshConfig`, except those that are among `savedHosts`.
    void openToAdd(const QString& sshConfig, const QList<SavedHost>& savedHosts);
    /// `warning` is shown beside the buttons.
    void openToEdit(const SavedHost& host, const QString& warning);
    void showProblem(const QString& text);

Q_SIGNALS:
    void submitted(const paceline::SavedHost& host);
    void dismissed();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void buildAliasPicker();
    void fillAndShow(const SavedHost& host, bool isNew);
    void browseForSshConfig();
    void listAliases();
    void submit();
    /// Why an SSH host's inputs can't be accepted. It is empty if they can.
    [[nodiscard]] static QString findSshProblem(const SavedHost& host);
    /// The absolute path of the SSH configuration that was typed. It is empty for the user's default one.
    [[nodiscard]] QString sshConfigPath() const;

    QList<SavedHost> savedHosts_;
    QLabel* titleLabel_;
    QWidget* aliasPicker_;
    QLabel* aliasHint_;
    QListWidget* aliasList_;
    QGridLayout* inputGrid_;
    QLineEdit* sshInput_; ///< It is hidden while the form edits this machine.
    QLineEdit* nameInput_;
    QLineEdit* pythonInput_;
    QLineEdit* workdirInput_;
    QLineEdit* sshConfigInput_;
    QLabel* problemLabel_;
    QPushButton* confirmButton_;
};

} // namespace paceline
