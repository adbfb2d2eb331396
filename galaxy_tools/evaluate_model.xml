<tool id="m5c_evaluate_model" name="Evaluate m5C models" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>on known sites</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam"/>
    <expand macro="report_requirements"/>
    <version_command>evaluate-model --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        #import re
        ln -s '$table' table &&
        #for $number, $model in enumerate($models, 1)
            ln -s '$model.file' model_$number &&
        #end for

        evaluate-model table
        #for $number, $model in enumerate($models, 1)
            #set $title = re.sub(@UNSAFE_IN_NAME@, '_', str($model.title or $model.file.element_identifier))
            --model model_$number --name '$title'
        #end for
        #for $species in $bundled or []
            --model '$species' --name '$species'
        #end for
        #if $method.kind == 'cv'
            --cv $method.cv
            #for $preset in $method.preset or []
                --preset '$preset'
            #end for
        #end if
        #if $by
            --by '$by'
        #end if
        #if $scores
            --scores scores.tsv
        #end if
        #if $plots
            --plots plots
        #end if
        --seed $seed
        @THREADS@
        --output metrics.tsv
        #set $report_format = $report
        @REPORT@
    ]]></command>
    <inputs>
        <expand macro="table" label="Labelled windows or features"/>
        <param name="bundled" type="select" multiple="true" optional="true" label="Built-in models">
            <expand macro="bundled_models"/>
        </param>
        <repeat name="models" title="Model from my history">
            <expand macro="model_file"/>
            <expand macro="optional_name" name="title" label="Its name in the results" help="Leave empty for the name of the dataset."/>
        </repeat>
        <conditional name="method">
            <param name="kind" type="select" label="How to test">
                <option value="score" selected="true">Score the table with the models as they are</option>
                <option value="cv">Cross-validate: train each recipe again on parts of the table</option>
            </param>
            <when value="score"/>
            <when value="cv">
                <param argument="--cv" type="integer" min="2" max="100" value="5" label="Folds"/>
                <param argument="--preset" type="select" multiple="true" optional="true" label="Published predictors to compare" help="With no model and no predictor, the default learner is cross-validated.">
                    <expand macro="presets"/>
                </param>
            </when>
        </conditional>
        <expand macro="optional_name" name="by" label="Also give figures for each value of this column" help="Such as tissue."/>
        <expand macro="report"/>
        <param argument="--plots" type="boolean" checked="false" label="Also give the plots as images"/>
        <param argument="--scores" type="boolean" checked="false" label="Also give every window's score"/>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <data name="metrics" format="tabular" from_work_dir="metrics.tsv" label="${tool.name} on ${on_string}: metrics"/>
        <expand macro="report_outputs" choice="report"/>
        <data name="window_scores" format="tabular" from_work_dir="scores.tsv" label="${tool.name} on ${on_string}: scores">
            <filter>scores</filter>
        </data>
        <collection name="images" type="list" label="${tool.name} on ${on_string}: plots">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.png" directory="plots" format="png"/>
            <filter>plots</filter>
        </collection>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="table" value="windows.tsv" ftype="tsv"/>
            <param name="bundled" value="human,mouse"/>
            <repeat name="models">
                <param name="file" value="model.joblib" ftype="binary"/>
            </repeat>
            <param name="report" value="html"/>
            <param name="plots" value="true"/>
            <param name="scores" value="true"/>
            <output name="metrics" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="(model.joblib|human|mouse)\tall\t180\t180\t.*" n="3"/>
                </assert_contents>
            </output>
            <output name="report_html" ftype="html">
                <assert_contents>
                    <has_text text="Do the stringencies hold?"/>
                </assert_contents>
            </output>
            <output name="window_scores" ftype="tabular">
                <assert_contents>
                    <has_n_lines min="361"/>
                </assert_contents>
            </output>
            <output_collection name="images" type="list" count="3">
                <element name="roc" ftype="png">
                    <assert_contents>
                        <has_size min="5000"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <test expect_num_outputs="1">
            <param name="table" value="windows.tsv" ftype="tsv"/>
            <conditional name="method">
                <param name="kind" value="cv"/>
                <param name="cv" value="2"/>
                <param name="preset" value="irna-m5c-svm,pea-m5c"/>
            </conditional>
            <param name="by" value="half"/>
            <param name="report" value="none"/>
            <output name="metrics" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="(irna-m5c-svm|pea-m5c)\t(first|second)\t90\t90\t.*" n="4"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Measures how well models tell known 5-methylcytosine (m5C) sites from other Cs. Choose one model,
or several to compare.

.. class:: warningmark

Test on windows that a model was not trained on: hold out a test set in *Cut m5C windows*, or
cross-validate. A table with as many negatives as sites flatters every model, because real
transcripts have hundreds of unmodified Cs for each site.

**Input**

A labelled table from *Cut m5C windows* or *Encode m5C features*, and built-in models or your own.

**Output**

The metrics table has a row for each model. Rates are fractions, and the last columns are their
95% bootstrap intervals.

================== ==========================================================================
Column             Meaning
================== ==========================================================================
n_pos, n_neg       The numbers of sites and of negatives
auc                The chance that a site outscores a negative; guessing gives 0.5
ap                 Average precision: how many of the top calls are true; the best single guide
sn_at_fpr1, 5, 10  The share of sites found when 1%, 5% or 10% of negatives are called
acc, mcc, sn, sp   Accuracy, Matthews correlation, sensitivity and specificity at score 0.5
================== ==========================================================================

The **report** adds ROC and precision-recall curves, the bases that are enriched around sites, and
each model's card.

**Example**

To learn whether training on your data paid off, give the held-out windows, your model and the
built-in model of your species, and compare their *ap*.
    ]]></help>
    <expand macro="citations"/>
</tool>
