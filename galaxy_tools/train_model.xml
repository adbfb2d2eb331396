<tool id="m5c_train_model" name="Train m5C model" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>on your own sites</description>
    <macros>
        <import>macros.xml</import>
        <xml name="key" tokens="label,help">
            <expand macro="text" name="key" label="@LABEL@" help="@HELP@" pattern="[A-Za-z][A-Za-z0-9_-]{0,49}" message="Give one word, of letters, digits, _ and -"/>
        </xml>
        <token name="@VALUE@">[A-Za-z0-9._+-]{1,50}</token>
    </macros>
    <expand macro="edam"/>
    <expand macro="requirements"/>
    <version_command>train-model --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        ln -s '$table' table &&
        #if $background
            ln -s '$background' background &&
        #end if

        train-model table
        #if $recipe.source == 'preset'
            --preset '$recipe.preset'
        #elif $recipe.source == 'classifier'
            --classifier '$recipe.classifier'
            @ENCODINGS@
        #end if
        #if $tissue
            --tissue '$tissue'
        #end if
        #if $background
            --background background
        #end if
        #if str($tuning.flank)
            --flank $tuning.flank
        #end if
        #if str($tuning.negative_ratio)
            --negative-ratio $tuning.negative_ratio
        #end if
        #for $parameter in $tuning.parameters
            --param '$parameter.key=$parameter.setting'
        #end for
        #for $parameter in $search.grid
            --search '$parameter.key=$parameter.candidates'
        #end for
        #if $search.grid
            --search-folds $search.search_folds
            --search-metric '$search.search_metric'
            --search-output search.tsv
        #end if
        #for $note in $notes
            --note '$note.key=$note.words'
        #end for
        --seed $seed
        @THREADS@
        --output your_model &&

        predict-sites --model your_model --describe --output card.tsv
    ]]></command>
    <inputs>
        <expand macro="table" label="Labelled windows or features"/>
        <conditional name="recipe">
            <param name="source" type="select" label="Learner">
                <option value="network" selected="true">The default learner, as for the built-in models</option>
                <option value="preset">The recipe of a published predictor</option>
                <option value="classifier">A classifier and encodings of my choice</option>
            </param>
            <when value="network"/>
            <when value="preset">
                <expand macro="preset"/>
            </when>
            <when value="classifier">
                <param argument="--classifier" type="select" label="Classifier">
                    <option value="boosted">Gradient-boosted trees</option>
                    <option value="rf">Random forest</option>
                    <option value="svm">Support vector machine</option>
                    <option value="logistic">Logistic regression</option>
                    <option value="adaboost">AdaBoost</option>
                    <option value="nb">Naive Bayes</option>
                    <option value="tree">Decision tree</option>
                </param>
                <expand macro="encodings" min="0" help="Add none to use the features that the table already has."/>
            </when>
        </conditional>
        <expand macro="optional_name" name="tissue" label="Train on this tissue only" help="A name in the table's tissue column. Leave empty for all sites."/>
        <param argument="--background" type="data" format="fasta,fasta.gz" optional="true" label="Transcripts to measure false positive rates on" help="Give these if your negatives are not a random sample of real Cs, as in a balanced benchmark."/>
        <section name="tuning" title="Settings of the learner" expanded="false">
            <expand macro="flank" help="Leave empty for the learner's own choice."/>
            <param argument="--negative-ratio" type="integer" min="1" max="100000" optional="true" label="Fit at most this many negatives for each site" help="Leave empty for the learner's own choice."/>
            <repeat name="parameters" title="Parameter">
                <expand macro="key" label="Name" help="Such as C for a support vector machine, or n_estimators for a random forest."/>
                <expand macro="text" name="setting" label="Value" help="A number or a word." pattern="@VALUE@" message="Give one number or word."/>
            </repeat>
        </section>
        <section name="search" title="Search for the best settings" expanded="false">
            <repeat name="grid" title="Setting to search" help="Every combination is cross-validated, and the best is trained.">
                <expand macro="key" label="Name" help="A parameter, flank or negative-ratio."/>
                <expand macro="text" name="candidates" label="Values" help="Such as 0.5,1,2" pattern="@VALUE@(, ?@VALUE@){0,199}" message="Separate numbers or words with commas."/>
            </repeat>
            <param argument="--search-folds" type="integer" min="2" max="100" value="5" label="Folds"/>
            <param argument="--search-metric" type="select" label="Figure to maximise">
                <option value="auc" selected="true">Area under the ROC curve</option>
                <option value="ap">Average precision</option>
                <option value="sn_at_fpr1">Sensitivity at 1% false positives</option>
                <option value="sn_at_fpr5">Sensitivity at 5% false positives</option>
                <option value="sn_at_fpr10">Sensitivity at 10% false positives</option>
                <option value="acc">Accuracy</option>
                <option value="mcc">Matthews correlation</option>
                <option value="sn">Sensitivity</option>
                <option value="sp">Specificity</option>
            </param>
        </section>
        <repeat name="notes" title="Note for the model's card">
            <expand macro="key" label="Heading" help="Such as data or species."/>
            <expand macro="text" name="words" label="Text" help="One line." pattern="[ -&amp;(-~]{1,1000}" message="Use plain ASCII text without single quotes."/>
        </repeat>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <data name="model" format="binary" from_work_dir="your_model" label="${tool.name} on ${on_string}: model"/>
        <data name="card" format="tabular" from_work_dir="card.tsv" label="${tool.name} on ${on_string}: card"/>
        <data name="trials" format="tabular" from_work_dir="search.tsv" label="${tool.name} on ${on_string}: search">
            <filter>search['grid']</filter>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="table" value="windows.tsv" ftype="tsv"/>
            <conditional name="recipe">
                <param name="source" value="classifier"/>
                <param name="classifier" value="logistic"/>
                <repeat name="encodings">
                    <conditional name="encoding">
                        <param name="family" value="kmer"/>
                        <param name="k" value="2"/>
                    </conditional>
                </repeat>
            </conditional>
            <param name="background" value="transcripts.fa" ftype="fasta"/>
            <section name="tuning">
                <param name="flank" value="10"/>
                <param name="negative_ratio" value="1"/>
                <repeat name="parameters">
                    <param name="key" value="max_iter"/>
                    <param name="setting" value="500"/>
                </repeat>
            </section>
            <section name="search">
                <repeat name="grid">
                    <param name="key" value="C"/>
                    <param name="candidates" value="0.1, 10"/>
                </repeat>
                <param name="search_folds" value="2"/>
            </section>
            <repeat name="notes">
                <param name="key" value="data"/>
                <param name="words" value="made up; costs $0 &amp; (almost) &lt;1 h"/>
            </repeat>
            <output name="model" ftype="binary">
                <assert_contents>
                    <has_size min="200"/>
                </assert_contents>
            </output>
            <output name="card" ftype="tabular">
                <assert_contents>
                    <has_text text="logistic"/>
                    <has_text text="kmer:k=2"/>
                    <has_text text="max_iter=500"/>
                    <has_line line="data&#9;made up; costs $0 &amp; (almost) &lt;1 h"/>
                </assert_contents>
            </output>
            <output name="trials" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="3"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="table" value="windows.tsv" ftype="tsv"/>
            <param name="tissue" value="white fat"/>
            <assert_command>
                <has_text text="--tissue 'white fat'"/>
            </assert_command>
            <assert_stderr>
                <has_text text="there is no 'tissue' column"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Learns from your own 5-methylcytosine (m5C) sites what sets them apart from other Cs. Use it for a
species, tissue or method that the built-in models do not cover. The defaults need no tuning.

**Input**

A labelled table from *Cut m5C windows*, or from *Encode m5C features*.

**Learners**

- The **default learner** reads the windows themselves. Start here.
- A **published predictor** is rebuilt from its paper's encodings and classifier.
- A **classifier of your choice** is one from scikit-learn, and takes its parameter names. If a
  name is unknown, the job's message lists the valid ones.

**Output**

- The **model**, for *Predict m5C sites* and *Evaluate m5C models*. It holds only numbers and
  text, so it is safe to share. The command-line tools read it too.
- Its **card**: the recipe, the counts, and the accuracy on a fifth of the table that was held out.
- After a **search**, the figures of every setting that was tried.

**Example**

Cut windows around your sites with a held-out test set, and train on the rest with the defaults.
Then compare your model with a built-in one on the test set, in *Evaluate m5C models*.
    ]]></help>
    <expand macro="citations"/>
</tool>
