<tool id="m5c_merge_tables" name="Merge m5C tables" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>under one header</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam"/>
    <requirements>
        <requirement type="package" version="5.4.1">gawk</requirement>
    </requirements>
    <version_command>awk -W version 2&gt;&amp;1 | head -n 1</version_command>
    <command detect_errors="exit_code"><![CDATA[
        awk -f '$program'
        #for $table in $tables
            '$table'
        #end for
        > '$merged'
    ]]></command>
    <configfiles>
        <configfile name="program"><![CDATA[
NR == 1 { header = \$0 }
FNR == 1 && \$0 != header {
    print "Error: the tables have different columns. Make them with the same settings." > "/dev/stderr"
    exit 1
}
NR == 1 || FNR > 1
        ]]></configfile>
    </configfiles>
    <inputs>
        <param name="tables" type="data" format="tabular,tsv" multiple="true" label="Tables" help="Each with the same header row."/>
    </inputs>
    <outputs>
        <data name="merged" format_source="tables" label="${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="tables" value="unlabelled.tsv,unlabelled.tsv" ftype="tsv"/>
            <output name="merged" ftype="tsv">
                <assert_contents>
                    <has_n_lines n="11"/>
                    <has_text text="seq_id" n="1"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="tables" value="unlabelled.tsv,windows.tsv" ftype="tsv"/>
            <assert_stderr>
                <has_text text="the tables have different columns"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Joins tables from top to bottom, in their order, and keeps the header row once. Use it on the
collection that *Predict m5C sites* makes from the parts of *Split transcripts*, or on the metrics
of several models. The job fails if the tables have different columns.
    ]]></help>
    <expand macro="citations"/>
</tool>
