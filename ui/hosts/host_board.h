#pragma once

#include "ui/hosts/host_form.h"
#include "ui/hosts/link_matrix.h"
#include "ui/shared/run_document.h"

#include <QScrollArea>

class QBoxLayout;

namespace paceline {

/// The cards of the Hosts page. It keeps them in step with the saved hosts and the run file, and edits both.
class HostBoard : public QScrollArea {
    Q_OBJECT

public:
    HostBoard(const Theme& theme, RunDocument& document);

    void addHost();
    /// An empty result clears the one from before.
    void showResult(const Preflight& result);
    /// The user has had the run's hosts contacted, so their cards may do so too.
    void allowRunHosts();
    void holdMeasuring(bool held) { links_->hold(held); }

Q_SIGNALS:
    /// What came of the user's last action; `undo` may be empty. An empty text withdraws it.
    void reported(const QString& text, const QString& tone, const std::function<void()>& undo);
    void rowsChanged();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();
    HostCard* makeHostCard(const QString& key);
    void arrange();
    /// These report a Failure.
    void edit(const std::function<QString(const QString&)>& change);
    bool store(const std::function<QList<SavedHost>()>& change);
    void submit(const SavedHost& host);
    void forget(const SavedHost& host);
    void closeForm();

    const Theme& theme_;
    RunDocument& document_;
    Roster roster_;
    QList<SavedHost> saved_;
    Preflight result_;
    QString edited_; ///< The key of the host in the form.
    bool watching_ = false;
    int columns_ = 0;
    QList<HostCard*> cards_;
    HostForm* form_;
    QGridLayout* grid_;
    QWidget* invitation_;
    LinkMatrix* links_;
    RunResultCard* together_;
    QBoxLayout* foot_;
};

} // namespace paceline
