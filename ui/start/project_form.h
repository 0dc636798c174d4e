#pragma once

#include "ui/start/templates.h"

#include <QWidget>

class QComboBox;
class QGridLayout;
class QLabel;
class QLineEdit;
class QPushButton;
class QRadioButton;

namespace paceline {

/// The form that creates a run file for a fine-tune, or for the user's own Python code. While the user types, it says
/// which files it will write, or why it can't.
class ProjectForm : public QWidget {
    Q_OBJECT

public:
    /// What the run file is for.
    enum class Kind : uint8_t {
        Skeleton, ///< A new example workload, which the form writes too.
        Workload, ///< A workload that the user has written.
        Script,   ///< A script that was written for torchrun.
        FineTune, ///< A pretrained model, and the records to train it on.
    };

    ProjectForm();
    /// Shows the form. `file` is filled in as the workload file, the script or the data.
    void open(Kind kind, const QString& file = {});

Q_SIGNALS:
    void created(const QString& runFile);
    /// Takes the place of created() if the user wants to see the records before choosing hosts.
    void createdForPreview(const QString& runFile);
    void dismissed();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void addInputs();
    QPushButton* makeBrowseButton(QLineEdit* input);
    void setKind(Kind kind);
    [[nodiscard]] QString explanationText() const;
    /// The input for the user's Python file or data. A skeleton doesn't use one.
    [[nodiscard]] QLineEdit* fileInput() const;
    [[nodiscard]] bool lacksFile() const;
    [[nodiscard]] QString suggestedName() const;
    void browse(QLineEdit* input);
    void updateFactoryChoices();
    /// Updates the suggested name and folder, and says what would be written.
    void refresh();
    void showStatus(const QString& text, bool isProblem);
    /// Disables the buttons that create the files. An empty reason enables them.
    void blockCreation(const QString& reason);
    /// Throws a Failure if the inputs aren't valid.
    [[nodiscard]] Draft draft() const;
    /// The name on the hub, or the absolute path of a folder.
    [[nodiscard]] QString chosenModel() const;
    void createFiles(void (ProjectForm::*signal)(const QString&));

    Kind kind_ = Kind::Skeleton;
    QLabel* title_;
    QLabel* explanation_;
    QRadioButton* useSkeleton_;
    QRadioButton* useOwnWorkload_;
    QGridLayout* inputs_;
    QLineEdit* workloadFile_;
    QComboBox* factory_;
    QLineEdit* scriptFile_;
    QLineEdit* arguments_;
    QLineEdit* model_;
    QLineEdit* dataFile_;
    QLineEdit* name_;
    QLineEdit* folder_;
    QLabel* status_;
    QPushButton* previewButton_;
    QPushButton* createButton_;
};

} // namespace paceline
