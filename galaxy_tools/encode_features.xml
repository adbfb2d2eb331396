<tool id="m5c_encode_features" name="Encode m5C features" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>of sequence windows as numbers</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam"/>
    <expand macro="requirements"/>
    <version_command>encode-features --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        ln -s '$table' table &&
        #if $fit_on
            ln -s '$fit_on' training_table &&
        #end if

        encode-features table
        #if $recipe.source == 'preset'
            --preset '$recipe.preset'
        #else
            @ENCODINGS@
        #end if
        #if str($flank)
            --flank $flank
        #end if
        #if $fit_on
            --fit-on training_table
        #end if
        --seed $seed
        --output features.tsv
    ]]></command>
    <inputs>
        <expand macro="table" label="Windows"/>
        <conditional name="recipe">
            <param name="source" type="select" label="Features">
                <option value="preset" selected="true">Those of a published predictor</option>
                <option value="encodings">Encodings of my choice</option>
            </param>
            <when value="preset">
                <expand macro="preset"/>
            </when>
            <when value="encodings">
                <expand macro="encodings" min="1"/>
            </when>
        </conditional>
        <expand macro="flank" help="Crops the windows. Leave empty for the predictor's own width, or the whole window."/>
        <param argument="--fit-on" type="data" format="tsv" optional="true" label="Training windows for position-specific propensity" help="Give these when you encode a test set or unlabelled windows."/>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <data name="features" format="tsv" from_work_dir="features.tsv" label="${tool.name} on ${on_string}: features"/>
    </outputs>
    <tests>
        <!-- Each kind of setting reaches the column names -->
        <test expect_num_outputs="1">
            <param name="table" value="windows.tsv" ftype="tsv"/>
            <conditional name="recipe">
                <param name="source" value="encodings"/>
                <repeat name="encodings">
                    <conditional name="encoding">
                        <param name="family" value="onehot"/>
                    </conditional>
                </repeat>
                <repeat name="encodings">
                    <conditional name="encoding">
                        <param name="family" value="enac"/>
                        <param name="window" value="4"/>
                    </conditional>
                </repeat>
                <repeat name="encodings">
                    <conditional name="encoding">
                        <param name="family" value="kgap"/>
                        <param name="kind" value="monoDi"/>
                        <param name="gap" value="1"/>
                        <param name="measure" value="frequencies"/>
                    </conditional>
                </repeat>
                <repeat name="encodings">
                    <conditional name="encoding">
                        <param name="family" value="pc-psednc"/>
                        <param name="lags" value="2"/>
                        <param name="w" value="0.5"/>
                        <param name="scale" value="zscore"/>
                    </conditional>
                </repeat>
            </conditional>
            <param name="flank" value="5"/>
            <output name="features" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="361"/>
                    <has_text text="onehot/" n="44"/>
                    <has_text text="enac:window=4/" n="32"/>
                    <has_text text="kgap:kind=monoDi,gap=1,values=frequencies/" n="64"/>
                    <has_text text="pc-psednc:lambda=2,w=0.5,scale=zscore/" n="18"/>
                </assert_contents>
            </output>
        </test>
        <!-- The 287 features of Dou et al., for windows without labels -->
        <test expect_num_outputs="1">
            <param name="table" value="unlabelled.tsv" ftype="tsv"/>
            <param name="fit_on" value="windows.tsv" ftype="tsv"/>
            <output name="features" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="6"/>
                    <has_n_columns n="290"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Turns each sequence window into numbers, or *features*, with the encodings that published
5-methylcytosine (m5C) predictors use. Use it to rebuild such a predictor, or to take the features
to other machine-learning tools. The default learner of *Train m5C model* reads the windows
themselves, and does not need this step.

**Input**

A table from *Cut m5C windows*.

**Output**

The same table with one more column for each feature. A column's name tells its encoding, as in
``kmer:k=3/ACG``.

**Position-specific propensity**

This encoding is learnt from labels. For a labelled table, each row is encoded from other rows
only, so that its own label cannot leak into its features. For a test set or unlabelled windows,
give the training windows as well.

**Example**

Choose the published predictor iRNA-m5C_SVM to get its 287 features for 41-nt windows.
    ]]></help>
    <expand macro="citations"/>
</tool>
