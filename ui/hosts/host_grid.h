#pragma once

#include "ui/hosts/host_form.h"
#include "ui/hosts/link_matrix.h"
#include "ui/shared/run_document.h"

#include <QScrollArea>

class QBoxLayout;

namespace paceline {

/// The scrolling body of the Hosts page: the form that adds or edits a host, a card for each host, the link speeds and
/// a check's predictions.
///
/// It keeps the cards in step with the saved hosts and the run file, and applies the user's changes to both. The hosts
/// are contacted only while it is shown.
class HostGrid : public QScrollArea {
    Q_OBJECT

public:
    HostGrid(const Theme& theme, RunDocument& document);

    void openAddForm();
    /// Shows a check's result on the cards. An empty result clears the previous one.
    void showResult(const Preflight& result);
    /// Lets the cards connect as the run file says. Call it once the user has asked for those hosts to be contacted.
    void approveRunHosts();
    /// Link speeds can't be measured while a check or a launch is using the hosts.
    void setHostsBusy(bool busy) { linkMatrix_->setHostsBusy(busy); }

Q_SIGNALS:
    /// Reports the outcome of the user's last action. An empty `text` clears the previous one. `undo` may be empty.
    void actionEnded(const QString& text, const QString& tone, const std::function<void()>& undo);
    /// Widgets have been added, removed or moved, so the tab order must be set again.
    void widgetsChanged();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void buildPlaceholder();
    void refresh();
    /// Why no host or device can be ticked. It is empty if they can.
    [[nodiscard]] QString readOnlyReason() const;
    HostCard* makeHostCard(const QString& key);
    void layOutCards();

    /// Replaces the run file's text by what `change` makes of it. A Failure is reported through actionEnded().
    void editRunFile(const std::function<QString(const QString&)>& change);
    /// Shows the saved hosts that `readOrChange` returns. If it throws, that is reported, and the result is false.
    bool updateSavedHosts(const std::function<QList<SavedHost>()>& readOrChange);

    void setHostInRun(const QString& key, bool inRun, const QStringList& devices = {});
    void useSavedSettings(const QString& key);
    void forgetSavedHost(const SavedHost& host);
    void openEditForm(const ListedHost& host);
    void onFormSubmitted(const SavedHost& submitted);
    void closeForm();

    const Theme& theme_;
    RunDocument& document_;
    HostCatalog catalog_;
    QList<SavedHost> savedHosts_;
    Preflight checkResult_;
    QString editedKey_; ///< The key of the host in the form. It is empty for a new host.
    bool isShown_ = false;
    int columnCount_ = 0;
    QList<HostCard*> cards_;
    HostForm* form_;
    QGridLayout* cardLayout_;
    QWidget* placeholder_; ///< Stands beside a lone card, and invites the user to add a host.
    LinkMatrix* linkMatrix_;
    RunResultCard* resultCard_;
    QBoxLayout* footer_;
};

} // namespace paceline
