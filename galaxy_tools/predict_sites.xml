<tool id="m5c_predict_sites" name="Predict m5C sites" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>in RNA sequences</description>
    <macros>
        <import>macros.xml</import>
        <xml name="genome_build">
            <actions>
                <conditional name="input.source">
                    <when value="cached">
                        <action type="metadata" name="dbkey">
                            <option type="from_data_table" name="all_fasta" column="1" offset="0">
                                <filter type="param_value" ref="input.genome" column="0"/>
                            </option>
                        </action>
                    </when>
                </conditional>
            </actions>
        </xml>
    </macros>
    <expand macro="edam"/>
    <expand macro="report_requirements"/>
    <version_command>predict-sites --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        #set $given = $input
        #if $input.source == 'table'
            ln -s '$input.table' table &&
        #else
            @LINK_SEQUENCES@
        #end if
        #if $model.source == 'history'
            ln -s '$model.file' your_model &&
        #end if
        #if $result.kind == 'variants'
            ln -s '$result.variants' variants &&
        #end if

        predict-sites
        #if $input.source == 'table'
            table
        #else
            @SEQUENCES@
        #end if
        #if $model.source == 'history'
            --model your_model
        #else
            --model '$model.species'
        #end if
        #if $calls.by == 'stringency'
            --stringency '$calls.stringency'
        #elif $calls.by == 'fpr'
            --max-fpr $calls.max_fpr
        #else
            --all
        #end if
        @THREADS@
        --output result
        #if $result.kind == 'variants'
            --variants variants
        #else
            --format '$result.kind'
            #set $report_format = $result.report
            @REPORT@
        #end if
    ]]></command>
    <inputs>
        <expand macro="sequence_source">
            <token name="options">
                <option value="table">A table of windows or features</option>
            </token>
            <token name="whens">
                <when value="table">
                    <expand macro="table" label="Windows or features"/>
                </when>
            </token>
        </expand>
        <conditional name="model">
            <param name="source" type="select" label="Take the model from">
                <option value="bundled" selected="true">The built-in models</option>
                <option value="history">My history</option>
            </param>
            <when value="bundled">
                <param name="species" argument="--model" type="select" label="Species" help="Choose the species of your sequences: a model predicts badly in any other.">
                    <expand macro="bundled_models"/>
                </param>
            </when>
            <when value="history">
                <expand macro="model_file"/>
            </when>
        </conditional>
        <conditional name="calls">
            <param name="by" type="select" label="Which Cs to report">
                <option value="stringency" selected="true">Those that pass a stringency</option>
                <option value="fpr">Those up to a false positive rate of my choice</option>
                <option value="all">Every C</option>
            </param>
            <when value="stringency">
                <param argument="--stringency" type="select" label="Stringency">
                    <option value="high" selected="true">High: calls 1% of unmodified Cs</option>
                    <option value="medium">Medium: calls 5% of unmodified Cs</option>
                    <option value="low">Low: calls 10% of unmodified Cs</option>
                </param>
            </when>
            <when value="fpr">
                <param argument="--max-fpr" type="float" min="0.000001" max="1" value="0.001" label="Highest false positive rate" help="0.001 calls one in a thousand unmodified Cs."/>
            </when>
            <when value="all"/>
        </conditional>
        <conditional name="result">
            <param name="kind" argument="--format" type="select" label="Result" help="A track fits a genome browser if you gave an annotation.">
                <option value="tsv" selected="true">Table of sites</option>
                <option value="bed">BED track of sites</option>
                <option value="bedgraph">bedGraph track of scores</option>
                <option value="variants">Table of the sites that variants affect</option>
            </param>
            <when value="tsv">
                <expand macro="report"/>
            </when>
            <when value="bed">
                <expand macro="report"/>
            </when>
            <when value="bedgraph">
                <expand macro="report"/>
            </when>
            <when value="variants">
                <param argument="--variants" type="data" format="vcf,vcf_bgzip" label="Variants" help="On the transcripts, or on the genome if you gave an annotation."/>
            </when>
        </conditional>
    </inputs>
    <outputs>
        <data name="sites" format="tabular" from_work_dir="result" label="${tool.name} on ${on_string}: sites">
            <filter>result['kind'] == 'tsv'</filter>
        </data>
        <data name="bed" format="bed" from_work_dir="result" label="${tool.name} on ${on_string}: site track">
            <filter>result['kind'] == 'bed'</filter>
            <expand macro="genome_build"/>
        </data>
        <data name="bedgraph" format="bedgraph" from_work_dir="result" label="${tool.name} on ${on_string}: score track">
            <filter>result['kind'] == 'bedgraph'</filter>
            <expand macro="genome_build"/>
        </data>
        <data name="effects" format="tabular" from_work_dir="result" label="${tool.name} on ${on_string}: variant effects">
            <filter>result['kind'] == 'variants'</filter>
        </data>
        <expand macro="report_outputs" choice="result.get('report')"/>
    </outputs>
    <tests>
        <!-- The defaults, on gzipped FASTA -->
        <test expect_num_outputs="2">
            <conditional name="input">
                <param name="source" value="history"/>
                <param name="fasta" value="clean.fa.gz" ftype="fasta.gz"/>
            </conditional>
            <output name="sites" ftype="tabular">
                <assert_contents>
                    <has_line line="seq_id&#9;position&#9;window&#9;score&#9;fpr&#9;stringency&#9;writer"/>
                </assert_contents>
            </output>
            <output name="report_pdf" ftype="pdf">
                <assert_contents>
                    <has_size min="5000"/>
                </assert_contents>
            </output>
            <assert_command>
                <has_text text="--stringency 'high'"/>
                <has_text text="GALAXY_SLOTS"/>
            </assert_command>
            <assert_stderr>
                <has_text text="Scored 93 Cs with human."/>
            </assert_stderr>
        </test>
        <!-- A built-in genome as a browser track: every exonic C, on both strands -->
        <test expect_num_outputs="2">
            <conditional name="input">
                <param name="source" value="cached"/>
                <param name="genome" value="example"/>
                <param name="annotation" value="annotation.gtf" ftype="gtf"/>
            </conditional>
            <conditional name="model">
                <param name="source" value="bundled"/>
                <param name="species" value="mouse"/>
            </conditional>
            <conditional name="calls">
                <param name="by" value="all"/>
            </conditional>
            <conditional name="result">
                <param name="kind" value="bed"/>
                <param name="report" value="html"/>
            </conditional>
            <output name="bed" ftype="bed">
                <metadata name="dbkey" value="example"/>
                <metadata name="strandCol" value="6"/>
                <assert_contents>
                    <has_n_lines n="6825"/>
                    <has_line_matching expression="chr1\t\d+\t\d+\tm5C_\w+\t\d+\t-"/>
                </assert_contents>
            </output>
            <output name="report_html" ftype="html">
                <assert_contents>
                    <has_text text="Why the top sites were called"/>
                </assert_contents>
            </output>
        </test>
        <!-- An uploaded model, on a table -->
        <test expect_num_outputs="1">
            <conditional name="input">
                <param name="source" value="table"/>
                <param name="table" value="windows.tsv" ftype="tsv"/>
            </conditional>
            <conditional name="model">
                <param name="source" value="history"/>
                <param name="file" value="model.joblib" ftype="binary"/>
            </conditional>
            <conditional name="calls">
                <param name="by" value="fpr"/>
                <param name="max_fpr" value="1"/>
            </conditional>
            <conditional name="result">
                <param name="kind" value="bedgraph"/>
                <param name="report" value="none"/>
            </conditional>
            <output name="bedgraph" ftype="bedgraph">
                <assert_contents>
                    <has_n_lines n="360"/>
                    <has_n_columns n="4"/>
                </assert_contents>
            </output>
        </test>
        <!-- Variants, on a genome from the history -->
        <test expect_num_outputs="1">
            <conditional name="input">
                <param name="source" value="history"/>
                <param name="fasta" value="genome.fa" ftype="fasta"/>
                <param name="annotation" value="annotation.gtf" ftype="gtf"/>
            </conditional>
            <conditional name="calls">
                <param name="by" value="all"/>
            </conditional>
            <conditional name="result">
                <param name="kind" value="variants"/>
                <param name="variants" value="variants.vcf" ftype="vcf"/>
            </conditional>
            <output name="effects" ftype="tabular">
                <assert_contents>
                    <has_text text="var10"/>
                </assert_contents>
            </output>
        </test>
        <!-- Bad input -->
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="input">
                <param name="source" value="history"/>
                <param name="fasta" value="protein.fa" ftype="fasta"/>
            </conditional>
            <assert_stderr>
                <has_text_matching expression="Error: sequences.*line 2.*protein"/>
                <has_text text="Traceback" negate="true"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Scores every cytosine (C) of your RNAs for how much its surroundings look like a known
5-methylcytosine (m5C) site, and lists the best. Choose a FASTA file and its species, and run.

.. class:: warningmark

A call is a candidate for an experiment, not a measurement. Well under 1% of Cs are methylated, so
even at high stringency most calls in a whole transcriptome are false. Start with the lowest
*fpr*. The report sets the number of calls beside the number that chance would give.

**Input**

- **Transcripts** as FASTA, plain or gzipped, with T or U. Give whole transcripts if you can,
  since the models read the sequence on both sides of each C.
- Or a **genome with its annotation** (GTF or GFF3). The transcripts are spliced for you.
- A **model**: a built-in one for your species, or one that you made with *Train m5C model*.

**Output**

The table has one row for each call:

========== ====================================================================================
Column     Meaning
========== ====================================================================================
seq_id     The transcript
position   The place of the C in it, counting from 1
window     The 41 nucleotides around the C
score      From 0 to 1; higher is more like a known site
fpr        False positive rate: the share of unmodified Cs that score at least as high
stringency *high*, *medium* or *low* for an fpr of up to 1%, 5% or 10%; otherwise *none*
writer     With the Human model only: the enzyme whose sites this one resembles most
========== ====================================================================================

An annotation adds *chrom*, *genome_position*, *strand* and *gene*. It also puts the BED and
bedGraph tracks on the genome; without it they are on the transcripts. Tracks count from 0.

With a VCF file, the table lists the sites whose score each variant changes.

The **report** draws the scores along the top transcripts, and shows for the top sites how each
nearby base change would move the score. It ends with the model's card: its training data,
accuracy and known biases.

**Example**

For a genome browser, give your transcripts with their GTF file, and choose *BED track of sites*.
    ]]></help>
    <expand macro="citations"/>
</tool>
