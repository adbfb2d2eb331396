<macros>
    <token name="@TOOL_VERSION@">0.1.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">26.0</token>

    <xml name="edam">
        <edam_topics>
            <edam_topic>topic_0099</edam_topic>
            <edam_topic>topic_3474</edam_topic>
        </edam_topics>
    </xml>
    <xml name="requirements">
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">m5c-tools</requirement>
            <yield/>
        </requirements>
    </xml>
    <xml name="report_requirements">
        <expand macro="requirements">
            <requirement type="package" version="69.0">weasyprint</requirement>
        </expand>
    </xml>

    <!-- Sequences. Inputs are linked to fixed names, which the messages of a failed job quote. -->
    <xml name="sequence_source">
        <conditional name="input">
            <param name="source" type="select" label="Take the sequences from">
                <option value="history" selected="true">A FASTA file in my history</option>
                <option value="cached">A built-in genome</option>
                <yield name="options"/>
            </param>
            <when value="history">
                <param name="fasta" type="data" format="fasta,fasta.gz" label="Transcripts or genome" help="RNA or DNA letters. A genome needs the annotation below."/>
                <expand macro="annotation" optional="true"/>
            </when>
            <when value="cached">
                <param name="genome" type="select" label="Genome" help="If yours is missing, take it from your history or ask the administrator.">
                    <options from_data_table="all_fasta">
                        <filter type="sort_by" column="2"/>
                        <validator type="no_options" message="This server has no built-in genome."/>
                    </options>
                </param>
                <expand macro="annotation" optional="false"/>
            </when>
            <yield name="whens"/>
        </conditional>
    </xml>
    <xml name="annotation" tokens="optional">
        <param argument="--annotation" type="data" format="gtf,gtf.gz,gff3,gff3.gz" optional="@OPTIONAL@" label="Gene annotation" help="Splices a genome into transcripts, or gives transcripts their place in the genome."/>
    </xml>
    <token name="@LINK_SEQUENCES@"><![CDATA[
        #if $given.source == 'cached'
            ln -s '$given.genome.fields.path' sequences &&
        #else
            ln -s '$given.fasta' sequences &&
        #end if
        #if $given.annotation
            ln -s '$given.annotation' annotation &&
        #end if
    ]]></token>
    <token name="@SEQUENCES@"><![CDATA[
        sequences
        #if $given.annotation
            --annotation annotation
        #end if
    ]]></token>

    <xml name="table" tokens="label">
        <param name="table" type="data" format="tsv" label="@LABEL@" help="From Cut m5C windows or Encode m5C features. Give a table of your own the datatype tsv."/>
    </xml>
    <xml name="flank" tokens="help">
        <param argument="--flank" type="integer" min="1" max="500" optional="true" label="Nucleotides on each side of the C" help="@HELP@"/>
    </xml>
    <xml name="seed">
        <param argument="--seed" type="integer" min="0" max="4294967295" value="0" label="Random seed" help="The same input and seed give the same result."/>
    </xml>
    <token name="@THREADS@">--threads "\${GALAXY_SLOTS:-1}"</token>

    <!-- Users' text. None of it can hold a single quote. -->
    <token name="@UNSAFE_IN_NAME@">r'[^\w .+-]'</token>
    <xml name="text" tokens="name,label,help,pattern,message" token_optional="false">
        <param name="@NAME@" type="text" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer invalid_char="">
                <valid initial="string.printable">
                    <remove value="&apos;"/>
                </valid>
                <mapping initial="none"/>
            </sanitizer>
            <validator type="regex" message="@MESSAGE@">^@PATTERN@\Z</validator>
        </param>
    </xml>
    <xml name="optional_name" tokens="name,label,help">
        <expand macro="text" name="@NAME@" optional="true" label="@LABEL@" help="@HELP@" pattern="[A-Za-z0-9 ._+-]{0,200}" message="Use letters, digits, spaces and . _ + -"/>
    </xml>

    <!-- Models and recipes -->
    <xml name="bundled_models">
        <option value="human">Human</option>
        <option value="human-hek293t">Human, HEK293T cells</option>
        <option value="human-hela">Human, HeLa cells</option>
        <option value="mouse">Mouse</option>
        <option value="zebrafish">Zebrafish</option>
        <option value="fly">Fruit fly</option>
        <option value="arabidopsis">Arabidopsis</option>
    </xml>
    <xml name="model_file">
        <param name="file" type="data" format="binary" label="Model" help="From Train m5C model, or an uploaded .joblib file. It is read as data, and no code in it is run."/>
    </xml>
    <xml name="presets">
        <option value="irna-m5c-svm">iRNA-m5C_SVM (Dou et al. 2020)</option>
        <option value="rnam5cfinder">RNAm5Cfinder (Li et al. 2018)</option>
        <option value="irna-m5c">iRNA-m5C, as Dou et al. 2020 describe it</option>
        <option value="pea-m5c">PEA-m5C, as Dou et al. 2020 describe it</option>
    </xml>
    <xml name="preset">
        <param argument="--preset" type="select" label="Published predictor">
            <expand macro="presets"/>
        </param>
    </xml>

    <!-- Encodings. A field has the name of its setting. -->
    <xml name="encodings" tokens="min" token_help="">
        <repeat name="encodings" title="Encoding" min="@MIN@" help="@HELP@">
            <conditional name="encoding">
                <param name="family" type="select" label="Encoding">
                    <option value="onehot">One-hot (binary) bases</option>
                    <option value="ncp">Nucleotide chemical properties (NCP)</option>
                    <option value="nd">Nucleotide density (ND)</option>
                    <option value="eiip">Electron-ion interaction pseudopotential (EIIP)</option>
                    <option value="enac">Base frequencies in a sliding window (ENAC)</option>
                    <option value="psp">Position-specific propensity (PSNP, PSDP, PSTP)</option>
                    <option value="kmer">k-mer frequencies (NAC, DNC, TNC)</option>
                    <option value="pseeiip">Trinucleotide frequencies times EIIP (PseEIIP)</option>
                    <option value="kgap">Patterns with a gap (xxKGap)</option>
                    <option value="cksnap">Spaced base pairs (CKSNAP)</option>
                    <option value="nv">Natural vector (NV)</option>
                    <option value="pc-psednc">Pseudo dinucleotide composition, 22 properties (PC-PseDNC-General)</option>
                    <option value="psednc">Pseudo dinucleotide composition, 6 properties (PseDNC)</option>
                    <option value="pseknc">Pseudo k-tuple composition (PseKNC)</option>
                </param>
                <when value="onehot"/>
                <when value="ncp"/>
                <when value="nd"/>
                <when value="eiip"/>
                <when value="enac">
                    <param name="window" type="integer" min="1" max="1001" value="5" label="Width of the sliding window"/>
                </when>
                <when value="psp">
                    <expand macro="k" max="3"/>
                </when>
                <when value="kmer">
                    <expand macro="k" max="6"/>
                </when>
                <when value="pseeiip"/>
                <when value="kgap">
                    <param name="kind" type="select" label="Pattern">
                        <option value="monoMono">One base, gap, one base</option>
                        <option value="monoDi">One base, gap, two bases</option>
                        <option value="diMono">Two bases, gap, one base</option>
                    </param>
                    <param name="gap" type="integer" min="1" max="50" value="2" label="Longest gap"/>
                    <param name="measure" type="select" label="Values">
                        <option value="counts">Counts</option>
                        <option value="frequencies">Frequencies</option>
                    </param>
                </when>
                <when value="cksnap">
                    <param name="gap" type="integer" min="0" max="50" value="5" label="Longest gap"/>
                </when>
                <when value="nv"/>
                <when value="pc-psednc">
                    <expand macro="pseudo"/>
                    <param name="scale" type="select" label="Property values">
                        <option value="raw">As published</option>
                        <option value="zscore">Standardised</option>
                        <option value="rounded">Standardised and rounded</option>
                    </param>
                </when>
                <when value="psednc">
                    <expand macro="pseudo"/>
                </when>
                <when value="pseknc">
                    <expand macro="k" max="6"/>
                    <expand macro="pseudo"/>
                </when>
            </conditional>
        </repeat>
    </xml>
    <xml name="k" tokens="max">
        <param name="k" type="integer" min="1" max="@MAX@" value="3" label="Length of the k-mers"/>
    </xml>
    <xml name="pseudo">
        <param name="lags" type="integer" min="1" max="50" value="3" label="Farthest correlation (lambda)"/>
        <param name="w" type="float" min="0" max="1" value="0.2" label="Weight of the correlations (w)"/>
    </xml>
    <token name="@ENCODINGS@"><![CDATA[
        #set $renamed = {'lags': 'lambda', 'measure': 'values'}
        #for $item in $recipe.encodings
            #set $settings = []
            #for $field in ('window', 'k', 'kind', 'gap', 'measure', 'lags', 'w', 'scale')
                #if $field in $item.encoding
                    #silent $settings.append('%s=%s' % ($renamed.get($field, $field), $item.encoding[$field]))
                #end if
            #end for
            --encoding '${item.encoding.family}:${",".join($settings)}'
        #end for
    ]]></token>

    <!-- Reports. Galaxy shows HTML as source text unless the administrator allows the tool. -->
    <xml name="report">
        <param argument="--report" type="select" label="Report with plots" help="Galaxy shows an HTML report only if its administrator allows this tool. Otherwise download it to read it.">
            <option value="pdf" selected="true">PDF</option>
            <option value="html">HTML</option>
            <option value="none">No report</option>
        </param>
    </xml>
    <xml name="report_outputs" tokens="choice">
        <data name="report_pdf" format="pdf" from_work_dir="report.pdf" label="${tool.name} on ${on_string}: report">
            <filter>@CHOICE@ == 'pdf'</filter>
        </data>
        <data name="report_html" format="html" from_work_dir="report.html" label="${tool.name} on ${on_string}: HTML report">
            <filter>@CHOICE@ == 'html'</filter>
        </data>
    </xml>
    <token name="@REPORT@"><![CDATA[
        #if $report_format != 'none'
            --report report.html
        #end if
        #if $report_format == 'pdf'
            && weasyprint --quiet --presentational-hints report.html report.pdf
        #end if
    ]]></token>

    <xml name="citations">
        <citations>
            <citation type="bibtex">@article{li2018rnam5cfinder,
                author = {{Li et al.}},
                title = {{RNAm5Cfinder}: A Web-server for Predicting {RNA} 5-methylcytosine ({m5C}) Sites Based on Random Forest},
                year = {2018},
                doi = {10.1038/s41598-018-35502-4}
            }</citation>
            <citation type="bibtex">@article{dou2020prediction,
                author = {{Dou et al.}},
                title = {Prediction of {m5C} Modifications in {RNA} Sequences by Combining Multiple Sequence Features},
                year = {2020},
                url = {https://pmc.ncbi.nlm.nih.gov/articles/PMC7340967}
            }</citation>
        </citations>
    </xml>
</macros>
