<tool id="m5c_fasta_to_windows" name="Cut m5C windows" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>around known sites and other Cs</description>
    <macros>
        <import>macros.xml</import>
        <token name="@SITE_FORMATS@">bed,tabular,tabular.gz,tsv,csv</token>
        <xml name="negatives" tokens="name,argument,label,sampled,all">
            <conditional name="@NAME@">
                <param name="take" type="select" label="@LABEL@">
                    <option value="sample" selected="@SAMPLED@">A random sample</option>
                    <option value="all" selected="@ALL@">All</option>
                </param>
                <when value="sample">
                    <param name="ratio" argument="@ARGUMENT@" type="integer" min="1" max="100000" value="30" label="Negatives for each site"/>
                </when>
                <when value="all"/>
            </conditional>
        </xml>
        <xml name="sampling">
            <expand macro="negatives" name="negatives" argument="--negative-ratio" label="Unmodified Cs to take as negatives" sampled="true" all="false"/>
            <conditional name="test">
                <param name="split" type="select" label="Hold out a test set" help="Whole genes are set aside, so that a model is tested on sequences that it has not seen.">
                    <option value="no" selected="true">No</option>
                    <option value="yes">Yes</option>
                </param>
                <when value="no"/>
                <when value="yes">
                    <param argument="--holdout" type="float" min="0.01" max="0.99" value="0.2" label="Share of the sites to hold out"/>
                    <expand macro="negatives" name="negatives" argument="--holdout-negative-ratio" label="Negatives of the test set" sampled="false" all="true"/>
                </when>
            </conditional>
            <param argument="--max-identity" type="float" min="0.8" max="1" optional="true" label="Remove windows at least this identical to an earlier one" help="0.9 means 90%. Leave empty to keep all."/>
        </xml>
        <xml name="site_options">
            <expand macro="sampling"/>
            <section name="reading" title="More options for the sites" expanded="false">
                <param argument="--min-coverage" type="integer" min="0" max="1000000" value="10" label="Reads that a bedMethyl or bedRMod row needs"/>
                <param argument="--min-level" type="float" min="0" max="100" value="10" label="Percent modified that makes such a row a site"/>
                <param argument="--covered-only" type="boolean" truevalue="--covered-only" falsevalue="" checked="false" label="Take only Cs measured as unmodified as negatives"/>
                <param argument="--one-per-gene" type="boolean" truevalue="--one-per-gene" falsevalue="" checked="false" label="Keep one transcript of each gene" help="The one with most sites, as in Li et al. 2018. Genes without a site are left out."/>
                <param argument="--shift" type="integer" min="-1" max="1" value="0" label="Add this to each position" help="For a file whose positions are off by one."/>
                <param argument="--min-usable" type="float" min="0" max="1" value="0.5" label="Fail if a smaller share of the sites lies on the transcripts"/>
                <param argument="--positive" type="data" format="fasta,fasta.gz" multiple="true" optional="true" label="More sites, as windows that are already cut"/>
            </section>
        </xml>
    </macros>
    <expand macro="edam"/>
    <expand macro="requirements"/>
    <version_command>fasta-to-windows --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        #import re
        #set $files = []
        #if $mode.cut == 'precut'
            #set $files = [('positive', $mode.positive), ('negative', $mode.negative)]
        #else
            #set $given = $mode.input
            @LINK_SEQUENCES@
            #if $mode.cut != 'all'
                #set $files = [('sites', $mode.tissues if $mode.cut == 'tissues' else [$mode.sites]), ('positive', $mode.reading.positive or [])]
            #end if
        #end if
        #for $role, $datasets in $files
            #for $number, $dataset in enumerate($datasets, 1)
                ln -s '$dataset' ${role}_${number} &&
            #end for
        #end for

        fasta-to-windows
        #if $mode.cut != 'precut'
            @SEQUENCES@
        #end if
        #for $role, $datasets in $files
            #for $number, $dataset in enumerate($datasets, 1)
                --$role ${role}_${number}
            #end for
        #end for
        #if $mode.cut == 'tissues'
            #set $taken = []
            #for $number, $dataset in enumerate($mode.tissues, 1)
                #set $stem = re.sub(r'(?i)(?<=.)\.(bed|bedmethyl|bedrmod|tsv|csv|txt|tabular)(\.gz)?\Z', '', str($dataset.element_identifier))
                #set $tissue = re.sub(@UNSAFE_IN_NAME@, '_', $stem)
                ## Galaxy's escaping can make two names the same.
                #if $tissue in $taken
                    #set $tissue = '%s %d' % ($tissue, $number)
                #end if
                #silent $taken.append($tissue)
                --tissue '$tissue'
            #end for
        #end if
        #if $mode.cut in ('sites', 'tissues')
            --min-coverage $mode.reading.min_coverage
            --min-level $mode.reading.min_level
            --shift $mode.reading.shift
            --min-usable $mode.reading.min_usable
            $mode.reading.covered_only
            $mode.reading.one_per_gene
        #end if
        #if $mode.cut != 'all'
            --negative-ratio ${mode.negatives.get('ratio', 'all')}
            #if $mode.test.split == 'yes'
                --holdout $mode.test.holdout
                --holdout-negative-ratio ${mode.test.negatives.get('ratio', 'all')}
                --holdout-output holdout.tsv
            #end if
            #if str($mode.max_identity)
                --max-identity $mode.max_identity
            #end if
        #end if
        #if str($flank)
            --flank $flank
        #end if
        --seed $seed
        --output windows.tsv
    ]]></command>
    <inputs>
        <conditional name="mode">
            <param name="cut" type="select" label="What do you have?">
                <option value="sites" selected="true">Sequences and a file of known sites</option>
                <option value="tissues">Sequences and a file of known sites for each tissue</option>
                <option value="precut">Windows that are already cut, such as a published benchmark</option>
                <option value="all">Only sequences: cut around every C</option>
            </param>
            <when value="sites">
                <expand macro="sequence_source"/>
                <param argument="--sites" type="data" format="@SITE_FORMATS@" label="Known sites" help="BED, bedMethyl, bedRMod, or a table with a header and positions that count from 1."/>
                <expand macro="site_options"/>
            </when>
            <when value="tissues">
                <expand macro="sequence_source"/>
                <param name="tissues" type="data" format="@SITE_FORMATS@" multiple="true" label="Known sites of each tissue" help="A tissue takes the name of its dataset, so liver.bed gives liver."/>
                <expand macro="site_options"/>
            </when>
            <when value="precut">
                <param argument="--positive" type="data" format="fasta,fasta.gz" multiple="true" label="Windows around methylated Cs" help="All of one odd length, with the C at the centre."/>
                <param argument="--negative" type="data" format="fasta,fasta.gz" multiple="true" label="Windows around unmodified Cs"/>
                <expand macro="sampling"/>
            </when>
            <when value="all">
                <expand macro="sequence_source"/>
            </when>
        </conditional>
        <expand macro="flank" help="Leave empty for 100, or for the width of windows that are already cut."/>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <data name="windows" format="tsv" from_work_dir="windows.tsv" label="${tool.name} on ${on_string}: windows"/>
        <data name="held_out" format="tsv" from_work_dir="holdout.tsv" label="${tool.name} on ${on_string}: held-out windows">
            <filter>mode['cut'] != 'all' and mode['test']['split'] == 'yes'</filter>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <conditional name="mode">
                <param name="cut" value="all"/>
                <conditional name="input">
                    <param name="source" value="history"/>
                    <param name="fasta" value="clean.fa.gz" ftype="fasta.gz"/>
                </conditional>
            </conditional>
            <param name="flank" value="5"/>
            <output name="windows" ftype="tsv">
                <assert_contents>
                    <has_line line="seq_id&#9;position&#9;window"/>
                    <has_line_matching expression="\S+\t\d+\t[ACGUN]{5}C[ACGUN]{5}" n="93"/>
                </assert_contents>
            </output>
        </test>
        <!-- Nanopore calls on a built-in genome -->
        <test expect_num_outputs="1">
            <conditional name="mode">
                <param name="cut" value="sites"/>
                <conditional name="input">
                    <param name="source" value="cached"/>
                    <param name="genome" value="example"/>
                    <param name="annotation" value="annotation.gtf" ftype="gtf"/>
                </conditional>
                <param name="sites" value="pileup.bedmethyl" ftype="bed"/>
                <conditional name="negatives">
                    <param name="take" value="all"/>
                </conditional>
                <section name="reading">
                    <param name="min_coverage" value="1"/>
                    <param name="covered_only" value="true"/>
                </section>
            </conditional>
            <assert_stderr>
                <has_text text="Wrote 180 sites and 1,200 negatives."/>
            </assert_stderr>
            <output name="windows" ftype="tsv">
                <assert_contents>
                    <has_line_matching expression="rna1\t70\t[ACGUN]{201}\t1\t.*"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <conditional name="mode">
                <param name="cut" value="tissues"/>
                <conditional name="input">
                    <param name="source" value="history"/>
                    <param name="fasta" value="transcripts.fa" ftype="fasta"/>
                </conditional>
                <param name="tissues" value="sites_liver.bed,sites_brain.bed" ftype="bed"/>
                <conditional name="negatives">
                    <param name="take" value="sample"/>
                    <param name="ratio" value="2"/>
                </conditional>
                <conditional name="test">
                    <param name="split" value="yes"/>
                    <param name="holdout" value="0.25"/>
                </conditional>
                <param name="max_identity" value="0.95"/>
            </conditional>
            <output name="windows" ftype="tsv">
                <assert_contents>
                    <has_text_matching expression="\t1\tsites_liver\s"/>
                    <has_text_matching expression="\t1\tsites_brain\s"/>
                </assert_contents>
            </output>
            <output name="held_out" ftype="tsv">
                <assert_contents>
                    <has_n_lines min="1000"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Cuts a stretch of sequence, a *window*, around Cs. With a list of known 5-methylcytosine (m5C)
sites, each window gets a label: 1 for a site, and 0 for an unmodified C, a *negative*. This is the
first step in training or testing a model. To predict sites you do not need it: give your FASTA
file straight to *Predict m5C sites*.

**Input**

- **Sequences**: transcripts, or a genome with its annotation (GTF or GFF3).
- **Known sites** from bisulfite or nanopore sequencing: BED, bedMethyl (as from modkit), bedRMod,
  or a table. Sites in genome coordinates need the annotation. Galaxy has no datatype for
  bedMethyl or bedRMod: upload them as *bed* or *tabular*.
- Or two FASTA files of **windows that are already cut**, as papers publish them.

**Output**

======== =====================================================================
Column   Meaning
======== =====================================================================
seq_id   The transcript
position The place of the C in it, counting from 1
window   RNA letters with the C at the centre; N stands past a sequence's ends
label    1 for a known site, 0 for a negative
tissue   The tissues in which the site was seen, if you gave them
======== =====================================================================

The dataset's details say how many sites were used, and why any were not.

**Example**

Give transcripts and a BED file, and hold out a test set. Pass the windows to *Train m5C model*,
then the model and the held-out windows to *Evaluate m5C models*. Keep all negatives in the test
set: that is what a model meets in real transcripts.
    ]]></help>
    <expand macro="citations"/>
</tool>
