<tool id="m5c_split_fasta" name="Split transcripts" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>for m5C scans that run side by side</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam"/>
    <expand macro="requirements"/>
    <required_files>
        <include path="split_fasta.py"/>
    </required_files>
    <version_command>predict-sites --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        ln -s '$fasta' sequences &&
        mkdir parts &&
        python '$__tool_directory__/split_fasta.py' sequences $count parts
    ]]></command>
    <inputs>
        <param name="fasta" type="data" format="fasta,fasta.gz" label="Transcripts"/>
        <param name="count" type="integer" min="1" max="1000" value="10" label="Number of parts" help="Few or very long sequences may give fewer."/>
    </inputs>
    <outputs>
        <collection name="parts" type="list" label="${tool.name} on ${on_string}: parts">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.fasta" directory="parts" format="fasta"/>
        </collection>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="fasta" value="transcripts.fa" ftype="fasta"/>
            <param name="count" value="2"/>
            <output_collection name="parts" type="list" count="2">
                <element name="part_0001" ftype="fasta">
                    <assert_contents>
                        <has_line line="&gt;rna1 gene=gene1"/>
                        <has_text text="&gt;" n="30" delta="2"/>
                    </assert_contents>
                </element>
                <element name="part_0002" ftype="fasta">
                    <assert_contents>
                        <has_line line="&gt;rna60 gene=gene60"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Splits a FASTA file into a collection of parts of similar size. Run *Predict m5C sites* on the
collection, and Galaxy scans each part as a job of its own. *Merge m5C tables* then gives the rows
that a single job would.

Sequences stay whole and in order. They are written as the models read them: in upper case, with U
for T, and N for any ambiguous base.
    ]]></help>
    <expand macro="citations"/>
</tool>
